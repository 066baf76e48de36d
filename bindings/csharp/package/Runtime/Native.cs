// The C interface, as sparrer.h declares it.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Sparrer
{
    /// <summary>Sparrer refused something, and changed nothing. The message says why.</summary>
    public sealed class SparrerException : Exception
    {
        internal SparrerException(string message) : base(message) { }
    }

    /// <summary>Frees what it holds when it is disposed or collected, but never during a call.</summary>
    internal sealed class Handle : SafeHandle
    {
        readonly Action<IntPtr> free;

        public Handle(IntPtr pointer, Action<IntPtr> free) : base(IntPtr.Zero, true)
        {
            this.free = free;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Lent
    {
        public IntPtr Items;
        public UIntPtr Count;
    }

    internal static unsafe class Native
    {
        const string Library = "sparrer_c";
        const CallingConvention Cdecl = CallingConvention.Cdecl;
        public const uint None = uint.MaxValue;

        public static void Check(int result)
        {
            if (result != 0) throw new SparrerException(Text(sparrer_error()));
        }

        public static T Given<T>(T value, string name) where T : class => value ?? throw new ArgumentNullException(name);

        public static byte[] Utf8(string text, string name) => Encoding.UTF8.GetBytes(Given(text, name) + "\0");

        public static string Text(IntPtr pointer)
        {
            var length = 0;
            while (((byte*)pointer)[length] != 0) length++;
            return Encoding.UTF8.GetString((byte*)pointer, length);
        }

        [DllImport(Library, CallingConvention = Cdecl)] static extern IntPtr sparrer_error();

        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_brain_load(byte[] bytes, UIntPtr size, out IntPtr brain);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern void sparrer_brain_free(IntPtr brain);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_brain_check_layout(Handle brain, byte[] layout);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_brain_period(Handle brain, out double period);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_brain_name(Handle brain, uint of, uint index, out IntPtr name);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_brain_signature(Handle brain, byte[] order, out ulong signature);

        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_new(Handle brain, ulong seed, uint seat, byte[] side, out IntPtr agent);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_restore(Handle brain, byte[] saved, UIntPtr size, out IntPtr agent);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern void sparrer_agent_free(IntPtr agent);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_update(Handle agent, double* senses, UIntPtr count, out Lent commands);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_report(Handle agent, UIntPtr command, Status status);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_imagine(Handle agent, uint contact, uint leader, double* senses, UIntPtr count, out Lent commands);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_report_imagined(Handle agent, uint contact, UIntPtr command, Status status);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_orders(Handle agent, out Lent orders);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_hear(Handle agent, Order* order);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_retire(Handle agent);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_set_clock(Handle agent, uint periods);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_set_tactic(Handle agent, byte[] name);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_set_param(Handle agent, byte[] name, double value);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_param(Handle agent, byte[] name, out double value);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_set_brain(Handle agent, Handle brain);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_save(Handle agent, out IntPtr saved);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_goal(Handle agent, NativeScore* goal);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_scores(Handle agent, out Lent scores);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_set_tracing(Handle agent, [MarshalAs(UnmanagedType.I1)] bool isOn);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_agent_trace(Handle agent, out IntPtr trace);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_deliver(IntPtr* team, UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_new(out IntPtr recorder);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern void sparrer_recorder_free(IntPtr recorder);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_add(Handle recorder, Handle agent);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_entity(Handle recorder, uint id, byte[] shape, byte[] side, double x, double y, double heading);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_mark(Handle recorder, Outline outline, double[] numbers, UIntPtr count, byte[] label);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_event(Handle recorder, byte[] kind, uint actor, uint target);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_end_frame(Handle recorder, double time);
        [DllImport(Library, CallingConvention = Cdecl)] public static extern int sparrer_recorder_text(Handle recorder, out IntPtr jsonl);
    }
}
