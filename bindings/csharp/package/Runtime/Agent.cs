using System;
using System.Collections.Generic;
using System.Text;
using static Sparrer.Native;

namespace Sparrer
{
    /// <summary>
    /// One character's running brain, for one thread at a time. A list that it gives is its own, and is filled anew
    /// when the same member is next used, so that a warm update allocates nothing.
    /// </summary>
    public sealed unsafe class Agent : IDisposable
    {
        [ThreadStatic] static IntPtr[] members;

        internal readonly Handle Handle;
        readonly Numbers numbers = new Numbers();
        readonly List<Command> commands = new List<Command>(), imagined = new List<Command>();
        readonly List<Order> orders = new List<Order>();
        readonly List<Score> scores = new List<Score>();
        Brain brain;
        bool isTracing;

        Agent(Brain brain, IntPtr pointer)
        {
            this.brain = brain;
            Handle = new Handle(pointer, sparrer_agent_free);
        }

        /// <param name="brain">What it runs.</param>
        /// <param name="seed">Picks all that the brain leaves to chance.</param>
        /// <param name="seat">No other agent of the game has it. It gives this one its own `random`, and names it as an order's sender.</param>
        /// <param name="side">Agents of one seed and side draw the same rules.</param>
        public Agent(Brain brain, ulong seed = 0, uint seat = 0, string side = "") : this(brain, Make(brain, seed, seat, side)) { }

        static IntPtr Make(Brain brain, ulong seed, uint seat, string side)
        {
            Check(sparrer_agent_new(Given(brain, nameof(brain)).Handle, seed, seat, Utf8(side, nameof(side)), out var pointer));
            return pointer;
        }

        /// <summary>Goes on exactly as the saved one would have. With a later brain for the same role, it keeps what still fits.</summary>
        public static Agent Restore(Brain brain, string saved)
        {
            var bytes = Encoding.UTF8.GetBytes(Given(saved, nameof(saved)));
            Check(sparrer_agent_restore(Given(brain, nameof(brain)).Handle, bytes, (UIntPtr)bytes.Length, out var pointer));
            return new Agent(brain, pointer);
        }

        /// <summary>All that it takes to go on, as one line of JSON for a saved game.</summary>
        public string Save()
        {
            Check(sparrer_agent_save(Handle, out var saved));
            return Kept(Text(saved));
        }

        /// <summary>It may be replaced by one with the same senses, actions and period. What still fits carries over.</summary>
        public Brain Brain
        {
            get => brain;
            set
            {
                Check(sparrer_agent_set_brain(Handle, Given(value, nameof(value)).Handle));
                brain = value;
            }
        }

        /// <summary>Senses, remembers and decides. Call it once in each period. An action that goes on is issued at every update.</summary>
        public List<Command> Update(ISenses senses)
        {
            Lent lent;
            fixed (double* values = Packed(senses)) Check(sparrer_agent_update(Handle, values, (UIntPtr)numbers.Count, out lent));
            return Filled(commands, lent);
        }

        /// <summary>Says how the last update's command with this index has fared, for the next update to hear. Until then it is active.</summary>
        public void Report(int command, Status status) => Check(sparrer_agent_report(Handle, (UIntPtr)(uint)command, status));

        /// <summary>
        /// For a brain with a `model`: runs that on the senses which the game supposes a contact to have, and gives its commands.
        /// Its goal is that contact's `intent` at the next update. It hears the orders of the contact that is its leader.
        /// </summary>
        public List<Command> Imagine(uint contact, ISenses senses, uint? leader = null)
        {
            Lent lent;
            fixed (double* values = Packed(senses))
                Check(sparrer_agent_imagine(Handle, contact, leader ?? None, values, (UIntPtr)numbers.Count, out lent));
            return Filled(imagined, lent);
        }

        /// <summary>As Report, for a command that Imagine gave.</summary>
        public void ReportImagined(uint contact, int command, Status status) =>
            Check(sparrer_agent_report_imagined(Handle, contact, (UIntPtr)(uint)command, status));

        /// <summary>Those that the last update sent.</summary>
        public List<Order> Orders
        {
            get
            {
                Check(sparrer_agent_orders(Handle, out var lent));
                orders.Clear();
                for (var i = 0; i < (int)lent.Count; i++) orders.Add(((Order*)lent.Items)[i]);
                return Kept(orders);
            }
        }

        /// <summary>Takes an order for the next update. One that its brain does not declare has no effect.</summary>
        public void Hear(Order order) => Check(sparrer_agent_hear(Handle, &order));

        /// <summary>Lets each member hear the orders that the others have sent to it. The first leads. Call it after all have been updated.</summary>
        public static void Deliver(IReadOnlyList<Agent> team)
        {
            var count = Given(team, nameof(team)).Count;
            if (members == null || members.Length < count) members = new IntPtr[count];
            for (var i = 0; i < count; i++)
            {
                var handle = Given(team[i], nameof(team)).Handle;
                members[i] = handle.IsClosed ? throw new ObjectDisposedException(nameof(Agent)) : handle.DangerousGetHandle();
            }
            fixed (IntPtr* all = members) Check(sparrer_deliver(all, (UIntPtr)count));
            GC.KeepAlive(team);
        }

        /// <summary>Ends its goals, as for a character that has left the game. If it comes back, it has kept its memories.</summary>
        public void Retire() => Check(sparrer_agent_retire(Handle));

        /// <summary>Says how many periods of the game lie before the next update. Only an agent that joins late, or skips updates, needs this.</summary>
        public void SetClock(uint periods) => Check(sparrer_agent_set_clock(Handle, periods));

        /// <summary>Gives every param its value under this tactic.</summary>
        public void SetTactic(string name) => Check(sparrer_agent_set_tactic(Handle, Utf8(name, nameof(name))));

        /// <summary>The value is in base units, and within the param's range.</summary>
        public void SetParam(string name, double value) => Check(sparrer_agent_set_param(Handle, Utf8(name, nameof(name)), value));

        public double GetParam(string name)
        {
            Check(sparrer_agent_param(Handle, Utf8(name, nameof(name)), out var value));
            return value;
        }

        /// <summary>The goal that runs, if any does.</summary>
        public Score? Goal
        {
            get
            {
                NativeScore goal;
                Check(sparrer_agent_goal(Handle, &goal));
                return goal.Goal == None ? (Score?)null : Named(goal);
            }
        }

        /// <summary>One for each goal and item that was eligible at the last update, in written order.</summary>
        public List<Score> Scores
        {
            get
            {
                Check(sparrer_agent_scores(Handle, out var lent));
                scores.Clear();
                for (var i = 0; i < (int)lent.Count; i++) scores.Add(Named(((NativeScore*)lent.Items)[i]));
                return Kept(scores);
            }
        }

        /// <summary>From the next update on, it keeps a trace, and can be recorded. Such updates are slower.</summary>
        public bool IsTracing
        {
            get => isTracing;
            set
            {
                Check(sparrer_agent_set_tracing(Handle, value));
                isTracing = value;
            }
        }

        /// <summary>The last update's trace, in JSON as recordings have it.</summary>
        public string Trace()
        {
            Check(sparrer_agent_trace(Handle, out var trace));
            return Kept(Text(trace));
        }

        public void Dispose() => Handle.Dispose();

        double[] Packed(ISenses senses)
        {
            numbers.Clear();
            Given(senses, nameof(senses)).Pack(numbers);
            return numbers.Values;
        }

        List<Command> Filled(List<Command> list, Lent lent)
        {
            list.Clear();
            for (var i = 0; i < (int)lent.Count; i++) list.Add(((Command*)lent.Items)[i]);
            return Kept(list);
        }

        Score Named(NativeScore score) => new Score
        {
            Goal = (int)score.Goal,
            Name = brain.Goals[(int)score.Goal],
            Item = score.Item == None ? (uint?)null : score.Item,
            Desire = score.Desire,
        };

        // The collector must not free the agent while what that has lent is still being read.
        T Kept<T>(T copy)
        {
            GC.KeepAlive(Handle);
            return copy;
        }
    }
}
