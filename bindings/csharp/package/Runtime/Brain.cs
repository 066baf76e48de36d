using System;
using System.Collections.Generic;
using static Sparrer.Native;

namespace Sparrer
{
    /// <summary>A loaded brain. Any number of agents share it, on any threads, and they go on after it is disposed.</summary>
    public sealed class Brain : IDisposable
    {
        internal readonly Handle Handle;

        /// <summary>The time between two updates of an agent, in the role's base unit.</summary>
        public double Period { get; }
        /// <summary>Each number of the senses that comes before the lists. A thing's id has the thing's name.</summary>
        public IReadOnlyList<string> Sensors { get; }
        public IReadOnlyList<string> Lists { get; }
        public IReadOnlyList<string> Actions { get; }
        public IReadOnlyList<string> Goals { get; }
        public IReadOnlyList<string> Params { get; }
        public IReadOnlyList<string> Tactics { get; }
        public IReadOnlyList<string> Orders { get; }

        /// <param name="export">The bytes of a file that `sparrer export` wrote.</param>
        /// <param name="layout">That of the typed names. A brain with other senses or actions is then refused.</param>
        public Brain(byte[] export, string layout = null)
        {
            Check(sparrer_brain_load(export, (UIntPtr)Given(export, nameof(export)).Length, out var pointer));
            Handle = new Handle(pointer, sparrer_brain_free);
            if (layout != null) Check(sparrer_brain_check_layout(Handle, Utf8(layout, nameof(layout))));
            Check(sparrer_brain_period(Handle, out var period));
            Period = period;
            Sensors = Names(0);
            Lists = Names(1);
            Actions = Names(2);
            Goals = Names(3);
            Params = Names(4);
            Tactics = Names(5);
            Orders = Names(6);
        }

        IReadOnlyList<string> Names(uint of)
        {
            var names = new List<string>();
            while (true)
            {
                Check(sparrer_brain_name(Handle, of, (uint)names.Count, out var name));
                if (name == IntPtr.Zero) return names.AsReadOnly();
                names.Add(Text(name));
            }
        }

        /// <summary>The signature of the order with this name.</summary>
        public ulong Signature(string order)
        {
            Check(sparrer_brain_signature(Handle, Utf8(order, nameof(order)), out var signature));
            return signature;
        }

        public void Dispose() => Handle.Dispose();
    }
}
