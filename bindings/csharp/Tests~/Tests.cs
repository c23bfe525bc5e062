// Run by scripts/test-csharp. Its arguments are the path of plaza.toml, and the state hash of examples/game_loop.rs.

using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using Madding;

static class Tests
{
    const string Shop = @"format = 1
        embedded = true
        world = { map = 'shop.wkt', variables.takings = 0, editable = true }
        parameters.price = 1
        places.till = { spots = [[5, 5]], servers = 1, variables.stock = 9, spare = 1 }
        groups.buyers.count = 3
        actions.buy = { go = 'till', score = 'price', seconds = 60 }
        events = [{ name = 'ring', injected = true, add.energy = 0.5 }]
        dialogues.chat = { groups = 'buyers', nodes.hi = { say = 'Grüß dich.', answers = [{ say = 'Bye.' }] } }";

    static void Holds(bool claim, [CallerLineNumber] int line = 0)
    {
        if (!claim) throw new Exception($"The claim on line {line} is false.");
    }

    static T Throws<T>(Action call) where T : Exception
    {
        try { call(); }
        catch (AggregateException all) { return (T)all.InnerException; }
        catch (T exception) { return exception; }
        throw new Exception($"No {typeof(T).Name} was thrown.");
    }

    static void TheGameOfTheRustExampleComesToItsHash(string plaza, string hash)
    {
        var source = new Source { Scenario = plaza, Settings = { "seed=7", "embedded=true", "world.editable=true" } };
        using (var crowd = new Crowd(source, "x", "y"))
        {
            uint[] player = { 0 }, one = { 1 }, five = { 5 };
            var point = new Point[1];
            int happened = 0;
            for (int tick = 0; tick < 200; tick++)
            {
                if (tick == 0) crowd.Call(run => run.SteerAgents(player, new Point(20, 15)));
                if (tick == 20) crowd.Call(run => { run.Set("fright", one, new[] { 0.125 }); run.OrderAgents(one, "cower"); });
                if (tick == 80) crowd.Call(run => run.GiveBack(five));
                if (tick == 100) crowd.Call(run => run.AddAgents("strollers", new[] { new Point(1, 15) }));
                if (tick == 120) crowd.Call(run => run.AddObstacle(new Point(30, 5), new Point(32, 5), new Point(32, 7), new Point(30, 7)));
                if (tick == 150) crowd.Call(run => run.Inject("firecracker", new Point(20, 15), 8));

                long allocated = GC.GetAllocatedBytesForCurrentThread();
                point[0] = new Point(tick / 8.0, 10);
                if (tick >= 50 && tick < 80) crowd.MoveAgents(five, point);
                crowd.Advance();
                crowd.Wait();
                Holds(crowd.TakeFrame() && !crowd.TakeFrame() && crowd.Ticks == tick + 1 && crowd.Values.Length == 502);
                Holds(tick < 55 || tick > 65 || GC.GetAllocatedBytesForCurrentThread() == allocated);

                if (tick == 70) Holds(crowd.Row(5).ToArray().SequenceEqual(new[] { 8.75f, 10f }));
                happened += Enumerable.Range(0, crowd.Events.Length).Count(n => crowd.Event(n).Name == "firecracker");
            }
            Holds(happened > 0 && crowd.Progress().Share == 1 && crowd.Names(NameList.Groups)[1] == "strollers");
            Holds(crowd.Call(run => run.StateHash()).Result.ToString("x16") == hash);
        }
    }

    static void AGameReadsAndChangesAShop()
    {
        var source = new Source { Scenario = Shop, Files = { ["shop.wkt"] = Encoding.UTF8.GetBytes("POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))") } };
        var shop = new Simulation(source);
        uint[] first = { 0 };
        shop.SetParameter("price", 2);
        Holds(shop.AgentCount() == 3 && shop.Names(NameList.Places).Single() == "till" && shop.LastDecision(1) == null);
        shop.Step(5);
        var chosen = shop.LastDecision(1).Alternatives.Single();
        Holds(chosen.Action == "buy" && chosen.Score == 2 && chosen.IsChosen && chosen.WhyNot == null);
        shop.Inject("ring");
        var events = shop.Events(out var lost);
        Holds(lost == 0 && events.Length == 6 && events[0].Kind == EventKind.Began && events[0].Other == Event.None && events[5].Name == "ring");

        shop.Step(100);
        shop.SetSpot("till", 0, "stock", 4);
        shop.SetWorld("world.takings", 7);
        var till = shop.Spots("till").Single();
        Holds(till.Position.Y == 5 && till.Variables["stock"] == 4 && till.Queue.Length == 2 && shop.World()["world.takings"] == 7);
        Holds(shop.AgentsNear(till.Position, 9)[0] == till.Users.Single());
        var speech = shop.Talk(0);
        Holds(speech.Words == "Grüß dich." && shop.Answer(0, speech.Answers.Single().Key) == null);

        var values = new float[2];
        shop.TakeOver(first);
        shop.MoveAgents(first, new[] { new Point(1, 2) });
        shop.Read(new[] { "y", "taken" }, first, values);
        Holds(values[0] == 2 && values[1] == 1);
        shop.RemoveSpot("till", shop.AddSpot("till", new Point(8, 8)));
        shop.RemoveAgents(first);
        using (var resumed = new Simulation(new Source { Snapshot = shop.Snapshot() })) Holds(resumed.StateHash() == shop.StateHash());

        Holds(Throws<MaddingException>(() => shop.Read(new[] { "x", "y", "z" }, first, values)).Status == Status.ShortBuffer);
        Holds(Throws<MaddingException>(() => shop.Inject(null)).Status == Status.NullPointer);
        Holds(Throws<MaddingException>(() => shop.TakeOver(first)).Message.Contains("not in the world"));
        Throws<MaddingException>(() => shop.RemoveObstacle(0));
        Throws<ArgumentException>(() => shop.MoveAgents(first, new Point[2]));
        shop.Dispose();
        Throws<ObjectDisposedException>(() => shop.Step());

        var crowd = new Crowd(source, "x");
        var kept = crowd.Call(run => run).Result;
        Throws<MaddingException>(() => crowd.Call(run => run.Inject("nothing")).Wait());
        Throws<ObjectDisposedException>(() => kept.Step());
        Holds(crowd.TakeFrame() && crowd.AgentCount == 3 && crowd.Refusal == null);
        crowd.MoveAgents(first, new[] { new Point(99, 99) });
        crowd.Advance();
        crowd.Wait();
        Holds(crowd.TakeFrame() && crowd.Refusal.Contains("no free ground") && crowd.TickSeconds == 0.1);
        crowd.Dispose();
        Holds(crowd.Values.IsEmpty);
        Throws<ObjectDisposedException>(() => crowd.Call(run => run.Step()));
    }

    static void ACrowdThatCannotStartSaysSo()
    {
        using (var crowd = new Crowd(new Source { Scenario = "twon" }, "x"))
        {
            Throws<InvalidOperationException>(() => crowd.Call(run => run.Step()).Wait());
            Holds(Throws<MaddingException>(() => crowd.TakeFrame()).Message.Contains("did you mean `town`"));
        }
    }

    static void Main(string[] arguments)
    {
        TheGameOfTheRustExampleComesToItsHash(arguments[0], arguments[1]);
        AGameReadsAndChangesAShop();
        ACrowdThatCannotStartSaysSo();
        Console.WriteLine("The tests of C# passed.");
    }
}
