// What a simulation starts from, and what it tells a game.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Madding
{
    /// <summary>A point in the scenario's coordinates, where Z is the height. Unity's (x, y, z) is (X, Z, Y).</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Point
    {
        public double X, Y, Z;

        public Point(double x, double y, double z = 0) { X = x; Y = y; Z = z; }
    }

    /// <summary>What a simulation starts from: a scenario or a snapshot.</summary>
    public sealed class Source
    {
        /// <summary>A built-in name, a path, or a scenario's text if that has several lines.</summary>
        public string Scenario;
        /// <summary>The contents of a snapshot's file.</summary>
        public byte[] Snapshot;
        /// <summary>Each is as for `--set`, such as "seed=7".</summary>
        public readonly List<string> Settings = new List<string>();
        /// <summary>The contents of maps and tables, by their paths as the scenario writes them.</summary>
        public readonly Dictionary<string, byte[]> Files = new Dictionary<string, byte[]>();
        /// <summary>Part of a GPU's name, or null for the best.</summary>
        public string Adapter;
        /// <summary>Scales the scenario, unless it is 0.</summary>
        public uint Agents;

        internal Native.Source Pin(Pins pins) => new Native.Source
        {
            Scenario = pins.Text(Scenario),
            Snapshot = pins.Of(Snapshot),
            SnapshotSize = Native.Size(Snapshot?.Length ?? 0),
            Settings = pins.Texts(Settings.ToArray()),
            SettingCount = Native.Size(Settings.Count),
            Files = pins.Of(Files.Select(it => new Native.File { Path = pins.Text(it.Key), Bytes = pins.Of(it.Value), Size = Native.Size(it.Value.Length) }).ToArray()),
            FileCount = Native.Size(Files.Count),
            Adapter = pins.Text(Adapter),
            Agents = Agents,
        };
    }

    /// <summary>The columns `group`, `action`, `target_place`, `state` and `gesture` count in these lists.</summary>
    public enum NameList { Groups, Actions, Places, Columns, States, Gestures }

    public enum EventKind { Began, Completed, Failed, Happened, Heard, Felt, Episode, Said }

    /// <summary>One thing that has happened. Its ids are `None` where it has none.</summary>
    public sealed class Event
    {
        public const uint None = uint.MaxValue;
        public double Time;
        public EventKind Kind;
        public uint Copy, Agent, Other, Place, Spot;
        public float Strength;
        public string Name, Words;
    }

    /// <summary>The part of an event that can be read without allocating.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct EventHead
    {
        public readonly double Time;
        internal readonly IntPtr Name, Words;
        public readonly EventKind Kind;
        public readonly uint Copy, Agent, Other, Place, Spot;
        public readonly float Strength;

        internal Event Whole() => new Event
        {
            Time = Time, Kind = Kind, Copy = Copy, Agent = Agent, Other = Other, Place = Place, Spot = Spot,
            Strength = Strength, Name = Native.Text(Name), Words = Native.Text(Words),
        };
    }

    public sealed class Spot
    {
        public uint Id;
        public Point Position;
        public Dictionary<string, double> Variables;
        /// <summary>The agents that it is serving, and those that are waiting for it, from the head of the queue.</summary>
        public uint[] Users, Queue;
    }

    /// <summary>What an agent says at a node of its dialogue, and the answers that are on offer.</summary>
    public sealed class Speech
    {
        public string Node, Words;
        /// <summary>Each one's words, by its number.</summary>
        public Dictionary<uint, string> Answers;
    }

    /// <summary>An action with one target, as an agent weighed it. One that was ruled out has a `Score` of NaN.</summary>
    public sealed class Alternative
    {
        public string Action, Target, WhyNot;
        public float Score;
        public bool IsChosen;
    }

    public sealed class Decision
    {
        public double Time;
        public Alternative[] Alternatives;
    }
}
