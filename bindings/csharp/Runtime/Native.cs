// The declarations of madding.h, and what turns its statuses and strings into C#'s.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Madding
{
    /// <summary>Why a call failed.</summary>
    public enum Status { Ok = 0, BadInput = 2, GpuFailed = 3, NullPointer = 4, ShortBuffer = 5, Panic = 6 }

    /// <summary>A call that the library refused, or a GPU that failed.</summary>
    public sealed class MaddingException : Exception
    {
        public Status Status { get; }

        internal MaddingException(Status status, string message) : base(message) { Status = status; }
    }

    internal sealed class SimulationHandle : SafeHandle
    {
        public SimulationHandle() : base(IntPtr.Zero, true) { }

        public SimulationHandle(IntPtr lent) : base(IntPtr.Zero, false) { SetHandle(lent); }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.madding_destroy(handle);
            return true;
        }
    }

    internal sealed class CrowdHandle : SafeHandle
    {
        public CrowdHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.madding_crowd_destroy(handle);
            return true;
        }
    }

    /// <summary>Keeps strings and arrays in place for the length of a call.</summary>
    internal sealed class Pins : IDisposable
    {
        readonly List<GCHandle> pins = new List<GCHandle>();

        public IntPtr Of<T>(T[] items)
        {
            if (items == null) return IntPtr.Zero;
            pins.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }

        public IntPtr Text(string text) => Of(text == null ? null : Encoding.UTF8.GetBytes(text + "\0"));

        public IntPtr Texts(string[] texts) => Of(Array.ConvertAll(texts, Text));

        public void Dispose() => pins.ForEach(pin => pin.Free());
    }

    internal static unsafe class Native
    {
        const string Library = "madding_c";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

#pragma warning disable 649 // The library fills these in.
        /// <summary>Any of the structs that are `items` and a `count`.</summary>
        public struct List { public IntPtr Items; public UIntPtr Count; }
        public struct File { public IntPtr Path, Bytes; public UIntPtr Size; }
        public struct Source
        {
            public IntPtr Scenario, Snapshot;
            public UIntPtr SnapshotSize;
            public IntPtr Settings;
            public UIntPtr SettingCount;
            public IntPtr Files;
            public UIntPtr FileCount;
            public IntPtr Adapter;
            public uint Agents;
        }
        public struct Events { public List List; public ulong Lost; }
        public struct Frame { public IntPtr Values; public UIntPtr Agents, Columns; public Events Events; public IntPtr Refusal; public double Seconds, TickSeconds; public uint Ticks; }
        public struct Progress { public IntPtr Doing; public float Share; }
        public struct Variable { public IntPtr Name; public double Value; }
        public struct Spot { public Point Position; public List Variables, Users, Queue; public uint Id; }
        public struct Answer { public IntPtr Words; public uint Number; }
        public struct Speech { public IntPtr Node, Words; public List Answers; }
        public struct Alternative { public IntPtr Action, Target, WhyNot; public float Score; public uint IsChosen; }
        public struct Decision { public double Time; public List Alternatives; }
#pragma warning restore 649

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Call(IntPtr simulation, IntPtr data);

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new MaddingException(status, Text(madding_last_error()));
        }

        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        public static ReadOnlySpan<T> Span<T>(List list) => new ReadOnlySpan<T>((void*)list.Items, (int)list.Count);

        public static TResult[] Convert<T, TResult>(List list, Converter<T, TResult> convert) => Array.ConvertAll(Span<T>(list).ToArray(), convert);

        public static ref T First<T>(ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);

        public static UIntPtr Size(int count) => (UIntPtr)count;

        /// <summary>The length of two spans that must have one.</summary>
        public static UIntPtr Size(int ids, int values) =>
            ids == values ? Size(ids) : throw new ArgumentException($"There are {ids} ids, and {values} values for them.");

        [DllImport(Library)] static extern IntPtr madding_last_error();
        [DllImport(Library)] public static extern void madding_destroy(IntPtr simulation);
        [DllImport(Library)] public static extern void madding_crowd_destroy(IntPtr crowd);
        [DllImport(Library)] public static extern Status madding_open(ref Source source, out SimulationHandle simulation);
        [DllImport(Library)] public static extern Status madding_snapshot(SimulationHandle it, out List bytes);
        [DllImport(Library)] public static extern Status madding_step(SimulationHandle it, uint ticks);
        [DllImport(Library)] public static extern Status madding_agent_count(SimulationHandle it, out uint count);
        [DllImport(Library)] public static extern Status madding_state_hash(SimulationHandle it, out ulong hash);
        [DllImport(Library)] public static extern Status madding_names(SimulationHandle it, NameList list, out List names);
        [DllImport(Library)] public static extern Status madding_copy_columns(SimulationHandle it, IntPtr columns, UIntPtr columnCount, ref uint ids, UIntPtr count, ref float values, UIntPtr capacity);
        [DllImport(Library)] public static extern Status madding_events(SimulationHandle it, out Events events);
        [DllImport(Library)] public static extern Status madding_inject(SimulationHandle it, [MarshalAs(Utf8)] string name);
        [DllImport(Library)] public static extern Status madding_inject_at_3d(SimulationHandle it, [MarshalAs(Utf8)] string name, double x, double y, double z, double radius);
        [DllImport(Library)] public static extern Status madding_order_agents(SimulationHandle it, ref uint ids, UIntPtr count, [MarshalAs(Utf8)] string action);
        [DllImport(Library)] public static extern Status madding_steer_agents(SimulationHandle it, ref uint ids, UIntPtr count, double x, double y, double z);
        [DllImport(Library)] public static extern Status madding_take_over(SimulationHandle it, ref uint ids, UIntPtr count);
        [DllImport(Library)] public static extern Status madding_move_agents(SimulationHandle it, ref uint ids, ref Point points, UIntPtr count);
        [DllImport(Library)] public static extern Status madding_give_back(SimulationHandle it, ref uint ids, UIntPtr count);
        [DllImport(Library)] public static extern Status madding_add_agents_3d(SimulationHandle it, [MarshalAs(Utf8)] string group, ref Point points, UIntPtr count, [Out] uint[] ids);
        [DllImport(Library)] public static extern Status madding_remove_agents(SimulationHandle it, ref uint ids, UIntPtr count);
        [DllImport(Library)] public static extern Status madding_add_obstacle_3d(SimulationHandle it, double[] corners, UIntPtr count, double z, out uint id);
        [DllImport(Library)] public static extern Status madding_remove_obstacle(SimulationHandle it, uint id);
        [DllImport(Library)] public static extern Status madding_add_spot_3d(SimulationHandle it, [MarshalAs(Utf8)] string place, double x, double y, double z, out uint id);
        [DllImport(Library)] public static extern Status madding_remove_spot(SimulationHandle it, [MarshalAs(Utf8)] string place, uint id);
        [DllImport(Library)] public static extern Status madding_set(SimulationHandle it, [MarshalAs(Utf8)] string column, ref uint ids, ref double values, UIntPtr count);
        [DllImport(Library)] public static extern Status madding_set_parameter(SimulationHandle it, [MarshalAs(Utf8)] string name, double value);
        [DllImport(Library)] public static extern Status madding_world(SimulationHandle it, uint copy, out List variables);
        [DllImport(Library)] public static extern Status madding_set_world(SimulationHandle it, [MarshalAs(Utf8)] string name, double value);
        [DllImport(Library)] public static extern Status madding_spots(SimulationHandle it, [MarshalAs(Utf8)] string place, uint copy, out List spots);
        [DllImport(Library)] public static extern Status madding_set_spot(SimulationHandle it, [MarshalAs(Utf8)] string place, uint id, [MarshalAs(Utf8)] string variable, double value);
        [DllImport(Library)] public static extern Status madding_agents_near(SimulationHandle it, double x, double y, double z, double radius, out List ids);
        [DllImport(Library)] public static extern Status madding_talk(SimulationHandle it, uint agent, out Speech speech);
        [DllImport(Library)] public static extern Status madding_answer(SimulationHandle it, uint agent, uint number, out Speech speech);
        [DllImport(Library)] public static extern Status madding_last_decision(SimulationHandle it, uint agent, out Decision decision);
        [DllImport(Library)] public static extern Status madding_crowd_start(ref Source source, IntPtr columns, UIntPtr count, out CrowdHandle crowd);
        [DllImport(Library)] public static extern Status madding_crowd_progress(CrowdHandle it, out Progress progress);
        [DllImport(Library)] public static extern Status madding_crowd_names(CrowdHandle it, NameList list, out List names);
        [DllImport(Library)] public static extern Status madding_crowd_advance(CrowdHandle it, uint ticks);
        [DllImport(Library)] public static extern Status madding_crowd_backlog(CrowdHandle it, out ulong ticks);
        [DllImport(Library)] public static extern Status madding_crowd_move_agents(CrowdHandle it, ref uint ids, ref Point points, UIntPtr count);
        [DllImport(Library)] public static extern Status madding_crowd_frame(CrowdHandle it, out Frame* frame);
        [DllImport(Library)] public static extern Status madding_crowd_call(CrowdHandle it, Call call, IntPtr data, IntPtr ticket);
        [DllImport(Library)] public static extern Status madding_crowd_wait(CrowdHandle it);
    }
}
