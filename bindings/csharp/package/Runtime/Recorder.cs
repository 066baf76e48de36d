using System;
using static Sparrer.Native;

namespace Sparrer
{
    /// <summary>The figure of a mark, which says what its numbers are.</summary>
    public enum Outline : uint
    {
        /// <summary>x and y.</summary>
        Point,
        /// <summary>x and y of each point.</summary>
        Line,
        /// <summary>x and y of each corner.</summary>
        Polygon,
        /// <summary>x, y and the radius.</summary>
        Circle,
        /// <summary>x, y, the radius, the heading, and the angle to each side of that.</summary>
        Sector,
    }

    /// <summary>Gathers a recording in memory. For each frame, add the agents that were updated, draw, and end the frame.</summary>
    public sealed class Recorder : IDisposable
    {
        readonly Handle handle;

        public Recorder()
        {
            Check(sparrer_recorder_new(out var pointer));
            handle = new Handle(pointer, sparrer_recorder_free);
        }

        /// <summary>Adds an agent's last update to this frame. The agent must be tracing.</summary>
        public void Add(Agent agent) => Check(sparrer_recorder_add(handle, Given(agent, nameof(agent)).Handle));

        /// <summary>Draws a thing that moves. An agent's has the agent's seat as its id. The shape is any word, and the side may be empty.</summary>
        public void Entity(uint id, string shape, string side, double x, double y, double heading = 0) =>
            Check(sparrer_recorder_entity(handle, id, Utf8(shape, nameof(shape)), Utf8(side, nameof(side)), x, y, heading));

        /// <summary>Draws a figure that lasts for this frame. The label may be empty.</summary>
        public void Mark(Outline outline, string label, params double[] numbers) =>
            Check(sparrer_recorder_mark(handle, outline, numbers, (UIntPtr)Given(numbers, nameof(numbers)).Length, Utf8(label, nameof(label))));

        /// <summary>Notes what one entity did to another. The kind is any word.</summary>
        public void Event(string kind, uint actor, uint target) => Check(sparrer_recorder_event(handle, Utf8(kind, nameof(kind)), actor, target));

        /// <summary>The time is in the role's base unit, and later than that of the last frame.</summary>
        public void EndFrame(double time) => Check(sparrer_recorder_end_frame(handle, time));

        /// <summary>The frames that have been ended, as the text of a .jsonl file. The recording can go on afterwards.</summary>
        public string Text()
        {
            Check(sparrer_recorder_text(handle, out var jsonl));
            var text = Native.Text(jsonl);
            GC.KeepAlive(handle);
            return text;
        }

        public void Dispose() => handle.Dispose();
    }
}
