// What only the C# wrapper can get wrong: its errors, its lifetimes and its allocations. Its argument is the fixture's export.

using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Sparrer;
using Sparrer.Roles;

static class Wrapper
{
    static void Assert(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException(what);
    }

    static void Refused<T>(Action work, string words) where T : Exception
    {
        try { work(); }
        catch (T error) when (error.Message.Contains(words)) { return; }
        Assert(false, "nothing says " + words);
    }

    /// <summary>Gives the sum of all that the team decides.</summary>
    static double Play(Agent[] team, Sentry.Senses senses, int updates)
    {
        var sum = 0.0;
        for (var update = 0; update < updates; update++)
        {
            for (var seat = 0; seat < team.Length; seat++)
            {
                senses.Intruders.Clear();
                for (var id = 0u; id < update / 7 % 3; id++) senses.Intruders.Add(new Sentry.Intruder { Id = id, Range = 2 + update % 5 + 30 * seat });
                foreach (var command in team[seat].Update(senses)) sum += command.Action + command.Arguments[0];
                foreach (var score in team[seat].Scores) sum += score.Desire;
                foreach (var order in team[seat].Orders) sum += order.Arguments[1];
                if (team[seat].Goal.Value.Name == "watch") team[seat].Report(0, Status.Completed);
            }
            Agent.Deliver(team);
        }
        return sum;
    }

    static Agent[] Team(Brain brain) => new[] { 0u, 1u }.Select(seat => new Agent(brain, 1, seat)).ToArray();

    static void Main(string[] paths)
    {
        var export = File.ReadAllBytes(paths[0]);
        var brain = Sentry.Load(export);
        var senses = new Sentry.Senses { Health = 0.1, Attacker = new Sentry.Intruder { Id = 5, IsArmed = true } };
        var team = Team(brain);

        Refused<SparrerException>(() => new Brain(export.Take(99).ToArray()), "damaged");
        Refused<SparrerException>(() => Fighter.Load(export), "other senses");
        Refused<SparrerException>(() => team[0].Update(new Fighter.Senses()), "the senses");
        Refused<SparrerException>(() => team[0].Report(-1, Status.Failed), "no command");
        Refused<SparrerException>(() => team[0].SetParam("größe", 1), "no param `größe`");
        Refused<ArgumentNullException>(() => team[0].Update(null), "senses");
        Refused<ArgumentNullException>(() => Agent.Deliver(new[] { team[0], null }), "team");

        team[0].IsTracing = true;
        Assert(team[0].Update(senses)[0].Action == (int)Sentry.Action.Flee && team[0].Trace().Contains("escape"), "it flees");
        team[0].IsTracing = false;
        senses.Attacker = null;
        Assert(team[0].GetParam("sight") == 10 && brain.Signature("alarm") == 1080062692183551, "its param and its order");

        foreach (var agent in team) agent.SetTactic("keen");
        Play(team, senses, 9);
        Assert(team[1].Scores.Any(score => score.Name == "help" && score.Item == 0), "the call is delivered");
        Play(team, senses, 100);
        var before = GC.GetAllocatedBytesForCurrentThread();
        Play(team, senses, 5000);
        Assert(GC.GetAllocatedBytesForCurrentThread() == before, "a warm update allocates nothing");
        team[0].Save();
        Assert(GC.GetAllocatedBytesForCurrentThread() > before, "the count sees a string");

        var sums = new double[4];
        Parallel.For(0, sums.Length, index => sums[index] = Play(Team(brain), new Sentry.Senses(), 2000));
        Assert(sums.All(sum => sum == Play(Team(brain), new Sentry.Senses(), 2000)), "threads decide alike");

        brain.Dispose();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert(Play(team, senses, 9) > 0, "agents outlive their brain");
        team[1].Dispose();
        Refused<ObjectDisposedException>(() => team[1].Update(senses), "");
        Refused<ObjectDisposedException>(() => Agent.Deliver(team), "Agent");
    }
}
