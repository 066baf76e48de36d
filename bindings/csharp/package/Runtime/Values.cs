// The plain values that cross the boundary. Their layout is that of sparrer.h.

using System;
using System.Runtime.InteropServices;

namespace Sparrer
{
    /// <summary>How a command has fared.</summary>
    public enum Status : uint { Active, Completed, Failed }

    /// <summary>Whom an order is sent to.</summary>
    public enum Audience : uint { Wingmen, Leader, Team }

    /// <summary>The arguments of a command or an order, in base units. A bool is 0 or 1, and a thing is its id.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Arguments
    {
        public const int Most = 8;
        fixed double values[Most];

        /// <summary>One that the action or the order does not have is 0.</summary>
        public double this[int index]
        {
            get { fixed (double* all = values) return all[Checked(index)]; }
            set { fixed (double* all = values) all[Checked(index)] = value; }
        }

        static int Checked(int index) => (uint)index < Most ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }

    /// <summary>An action that is to be carried out.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Command
    {
        /// <summary>Its index among the role's actions.</summary>
        public int Action;
        public int ArgumentCount;
        public Arguments Arguments;
    }

    /// <summary>A message between agents. It is plain data, which may be kept, or sent to another machine.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Order
    {
        /// <summary>Stands for its name and types.</summary>
        public ulong Signature;
        public Audience To;
        /// <summary>The seat that sent it.</summary>
        public uint Sender;
        public Arguments Arguments;
    }

    /// <summary>A goal, with its desire at the last update.</summary>
    public struct Score
    {
        /// <summary>Its index among the brain's goals.</summary>
        public int Goal;
        public string Name;
        /// <summary>The id of the thing that it is for, or the seat whose call it answers.</summary>
        public uint? Item;
        public double Desire;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeScore
    {
        public uint Goal;
        public uint Item;
        public double Desire;
    }
}
