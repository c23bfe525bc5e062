using System;
using System.Collections.Generic;
using System.Linq;
using static Madding.Native;

namespace Madding
{
    /// <summary>
    /// A scenario running on a GPU. Its calls may wait, so a game makes them through <see cref="Crowd.Call"/>.
    /// Only one thread at a time may use it. Each method is the C call of the same name.
    /// </summary>
    public sealed class Simulation : IDisposable
    {
        readonly SimulationHandle handle;

        public Simulation(Source source)
        {
            using (var pins = new Pins())
            {
                var pinned = source.Pin(pins);
                Check(madding_open(ref pinned, out handle));
            }
        }

        internal Simulation(IntPtr lent) { handle = new SimulationHandle(lent); }

        public void Dispose() => handle.Dispose();

        public void Step(uint ticks = 1) => Check(madding_step(handle, ticks));

        public uint AgentCount()
        {
            Check(madding_agent_count(handle, out var count));
            return count;
        }

        public ulong StateHash()
        {
            Check(madding_state_hash(handle, out var hash));
            return hash;
        }

        public byte[] Snapshot()
        {
            Check(madding_snapshot(handle, out var bytes));
            return Span<byte>(bytes).ToArray();
        }

        public string[] Names(NameList list)
        {
            Check(madding_names(handle, list, out var names));
            return Convert<IntPtr, string>(names, Text);
        }

        /// <summary>Writes a row of these columns into `values` for each of the agents.</summary>
        public void Read(string[] columns, ReadOnlySpan<uint> agents, Span<float> values)
        {
            using (var pins = new Pins())
                Check(madding_copy_columns(handle, pins.Texts(columns), Size(columns.Length), ref First(agents), Size(agents.Length), ref First<float>(values), Size(values.Length)));
        }

        /// <summary>What has happened since the last call. `lost` counts the events for which there was no room.</summary>
        public Event[] Events(out ulong lost)
        {
            Check(madding_events(handle, out var events));
            lost = events.Lost;
            return Convert<EventHead, Event>(events.List, head => head.Whole());
        }

        public void Inject(string name) => Check(madding_inject(handle, name));

        public void Inject(string name, Point at, double radius) => Check(madding_inject_at_3d(handle, name, at.X, at.Y, at.Z, radius));

        public void OrderAgents(ReadOnlySpan<uint> agents, string action) => Check(madding_order_agents(handle, ref First(agents), Size(agents.Length), action));

        public void SteerAgents(ReadOnlySpan<uint> agents, Point to) => Check(madding_steer_agents(handle, ref First(agents), Size(agents.Length), to.X, to.Y, to.Z));

        public void TakeOver(ReadOnlySpan<uint> agents) => Check(madding_take_over(handle, ref First(agents), Size(agents.Length)));

        public void MoveAgents(ReadOnlySpan<uint> agents, ReadOnlySpan<Point> points) =>
            Check(madding_move_agents(handle, ref First(agents), ref First(points), Size(agents.Length, points.Length)));

        public void GiveBack(ReadOnlySpan<uint> agents) => Check(madding_give_back(handle, ref First(agents), Size(agents.Length)));

        public uint[] AddAgents(string group, ReadOnlySpan<Point> points)
        {
            var ids = new uint[points.Length];
            Check(madding_add_agents_3d(handle, group, ref First(points), Size(points.Length), ids));
            return ids;
        }

        public void RemoveAgents(ReadOnlySpan<uint> agents) => Check(madding_remove_agents(handle, ref First(agents), Size(agents.Length)));

        /// <summary>The obstacle stands on the surface that is nearest to its first corner's height.</summary>
        public uint AddObstacle(params Point[] corners)
        {
            var plan = corners.SelectMany(corner => new[] { corner.X, corner.Y }).ToArray();
            Check(madding_add_obstacle_3d(handle, plan, Size(corners.Length), corners.FirstOrDefault().Z, out var id));
            return id;
        }

        public void RemoveObstacle(uint id) => Check(madding_remove_obstacle(handle, id));

        public uint AddSpot(string place, Point at)
        {
            Check(madding_add_spot_3d(handle, place, at.X, at.Y, at.Z, out var id));
            return id;
        }

        public void RemoveSpot(string place, uint id) => Check(madding_remove_spot(handle, place, id));

        public void Set(string column, ReadOnlySpan<uint> agents, ReadOnlySpan<double> values) =>
            Check(madding_set(handle, column, ref First(agents), ref First(values), Size(agents.Length, values.Length)));

        public void SetParameter(string name, double value) => Check(madding_set_parameter(handle, name, value));

        public Dictionary<string, double> World(uint copy = 0)
        {
            Check(madding_world(handle, copy, out var variables));
            return Variables(variables);
        }

        public void SetWorld(string name, double value) => Check(madding_set_world(handle, name, value));

        public Spot[] Spots(string place, uint copy = 0)
        {
            Check(madding_spots(handle, place, copy, out var spots));
            return Convert<Native.Spot, Spot>(spots, it => new Spot
            {
                Id = it.Id, Position = it.Position, Variables = Variables(it.Variables),
                Users = Span<uint>(it.Users).ToArray(), Queue = Span<uint>(it.Queue).ToArray(),
            });
        }

        public void SetSpot(string place, uint id, string variable, double value) => Check(madding_set_spot(handle, place, id, variable, value));

        public uint[] AgentsNear(Point point, double radius)
        {
            Check(madding_agents_near(handle, point.X, point.Y, point.Z, radius, out var ids));
            return Span<uint>(ids).ToArray();
        }

        /// <summary>Begins a dialogue. Null if the agent has nothing to say.</summary>
        public Speech Talk(uint agent)
        {
            Check(madding_talk(handle, agent, out var speech));
            return Spoken(speech);
        }

        /// <summary>The agent's reply. Null if the answer ends the dialogue.</summary>
        public Speech Answer(uint agent, uint number)
        {
            Check(madding_answer(handle, agent, number, out var speech));
            return Spoken(speech);
        }

        /// <summary>The first call for an agent starts the recording, and this gives null until it has next decided.</summary>
        public Decision LastDecision(uint agent)
        {
            Check(madding_last_decision(handle, agent, out var decision));
            var alternatives = Convert<Native.Alternative, Alternative>(decision.Alternatives, it => new Alternative
            {
                Action = Text(it.Action), Target = Text(it.Target), WhyNot = Text(it.WhyNot), Score = it.Score, IsChosen = it.IsChosen != 0,
            });
            return double.IsNaN(decision.Time) ? null : new Decision { Time = decision.Time, Alternatives = alternatives };
        }

        static Dictionary<string, double> Variables(List list) => Span<Variable>(list).ToArray().ToDictionary(it => Text(it.Name), it => it.Value);

        static Speech Spoken(Native.Speech speech) => speech.Words == IntPtr.Zero ? null : new Speech
        {
            Node = Text(speech.Node),
            Words = Text(speech.Words),
            Answers = Span<Native.Answer>(speech.Answers).ToArray().ToDictionary(it => it.Number, it => Text(it.Words)),
        };
    }
}
