using System;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using static Madding.Native;

namespace Madding
{
    /// <summary>
    /// A simulation that starts and runs on a thread of its own. Calls are carried out in the order that they are made
    /// in, and only <see cref="Wait"/> and <see cref="Dispose"/> wait. Only one thread at a time may use it.
    /// </summary>
    public sealed unsafe class Crowd : IDisposable
    {
        /// <summary>Unity's IL2CPP knows a callback by an attribute of this name.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }

        static readonly Native.Call OnCall = Dispatch;
        /// <summary>A span does not keep its crowd alive, so a crowd is freed only by <see cref="Dispose"/>.</summary>
        GCHandle root;
        readonly CrowdHandle handle;
        Frame frame;

        /// <summary>Returns at once. If the start fails, <see cref="TakeFrame"/> throws.</summary>
        public Crowd(Source source, params string[] columns)
        {
            using (var pins = new Pins())
            {
                var pinned = source.Pin(pins);
                Check(madding_crowd_start(ref pinned, pins.Texts(columns), Size(columns.Length), out handle));
            }
            root = GCHandle.Alloc(handle);
        }

        /// <summary>Waits for the calls that have been made.</summary>
        public void Dispose()
        {
            frame = default(Frame);
            handle.Dispose();
            if (root.IsAllocated) root.Free();
        }

        /// <summary>Roughly how much of the start is done, and what it is busy with. The share is 1 once it has started.</summary>
        public (float Share, string Doing) Progress()
        {
            Check(madding_crowd_progress(handle, out var progress));
            return (progress.Share, Text(progress.Doing));
        }

        public string[] Names(NameList list)
        {
            Check(madding_crowd_names(handle, list, out var names));
            return Convert<IntPtr, string>(names, Text);
        }

        /// <summary>Asks for so many more ticks, and then a frame.</summary>
        public void Advance(uint ticks = 1) => Check(madding_crowd_advance(handle, ticks));

        /// <summary>The ticks that have been asked for, and that no frame shows yet.</summary>
        public ulong Backlog()
        {
            Check(madding_crowd_backlog(handle, out var ticks));
            return ticks;
        }

        /// <summary>Asks for <see cref="Simulation.MoveAgents"/>. If that is refused, the next frame has the <see cref="Refusal"/>.</summary>
        public void MoveAgents(ReadOnlySpan<uint> agents, ReadOnlySpan<Point> points) =>
            Check(madding_crowd_move_agents(handle, ref First(agents), ref First(points), Size(agents.Length, points.Length)));

        /// <summary>
        /// Takes the newest frame, if there is one that has not been taken. The members below then show it. Their spans
        /// point to the library's memory, and last until this next returns true or the crowd is disposed of.
        /// </summary>
        public bool TakeFrame()
        {
            Check(madding_crowd_frame(handle, out var newest));
            if (newest != null) frame = *newest;
            return newest != null;
        }

        public uint Ticks => frame.Ticks;
        public double Seconds => frame.Seconds;
        public double TickSeconds => frame.TickSeconds;
        public int AgentCount => (int)frame.Agents;
        /// <summary>A row of the crowd's columns for each agent.</summary>
        public ReadOnlySpan<float> Values => new ReadOnlySpan<float>((void*)frame.Values, AgentCount * (int)frame.Columns);
        public ReadOnlySpan<float> Row(int agent) => Values.Slice(agent * (int)frame.Columns, (int)frame.Columns);
        /// <summary>What has happened since the frame before.</summary>
        public ReadOnlySpan<EventHead> Events => Span<EventHead>(frame.Events.List);
        public ulong LostEvents => frame.Events.Lost;
        /// <summary>Why a move or a tick was refused since the frame before, or null.</summary>
        public string Refusal => frame.Refusal == IntPtr.Zero ? null : Text(frame.Refusal);
        /// <summary>The nth of <see cref="Events"/>, with its name and its words.</summary>
        public Event Event(int n) => Events.Slice(n, 1).ToArray()[0].Whole();

        /// <summary>Has the crowd's thread call `call`. The simulation is good only until that returns.</summary>
        public Task<T> Call<T>(Func<Simulation, T> call)
        {
            var result = new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);
            Action<IntPtr> run = lent =>
            {
                try
                {
                    if (lent == IntPtr.Zero) throw new InvalidOperationException("The crowd has failed. `TakeFrame` says why.");
                    using (var simulation = new Simulation(lent)) result.SetResult(call(simulation));
                }
                catch (Exception exception)
                {
                    result.SetException(exception);
                }
            };
            // `Dispatch` frees the pin, so nothing may be thrown between making it and handing it over.
            Backlog();
            Check(madding_crowd_call(handle, OnCall, (IntPtr)GCHandle.Alloc(run), IntPtr.Zero));
            return result.Task;
        }

        public Task Call(Action<Simulation> call) => Call(simulation =>
        {
            call(simulation);
            return true;
        });

        /// <summary>Waits until the crowd has started and has carried out every call so far.</summary>
        public void Wait() => Check(madding_crowd_wait(handle));

        [MonoPInvokeCallback(typeof(Native.Call))]
        static void Dispatch(IntPtr simulation, IntPtr data)
        {
            var pin = (GCHandle)data;
            var run = (Action<IntPtr>)pin.Target;
            pin.Free();
            run(simulation);
        }
    }
}
