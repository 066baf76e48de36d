// A sentry in a corridor, and an intruder who walks up to it.

using System;
using System.IO;
using Sparrer;
using Sparrer.Roles;

static class Program
{
    static void Main()
    {
        using (var brain = Sentry.Load(File.ReadAllBytes("sentry.json")))
        using (var agent = new Agent(brain, seed: 7, seat: 0, side: "sentries") { IsTracing = true })
        using (var recorder = new Recorder())
        {
            var senses = new Sentry.Senses { Health = 1 };
            double sentryX = 0, intruderX = 12;
            for (var step = 0; step < 5; step++, intruderX -= 1)
            {
                senses.Intruders.Clear();
                senses.Intruders.Add(new Sentry.Intruder { Id = 1, Range = intruderX - sentryX });
                var commands = agent.Update(senses);
                for (var i = 0; i < commands.Count; i++)
                {
                    if ((Sentry.Action)commands[i].Action == Sentry.Action.Chase)
                    {
                        sentryX += 7;
                        agent.Report(i, Status.Completed);
                    }
                }

                var goal = agent.Goal.Value;
                Console.WriteLine(FormattableString.Invariant($"{goal.Name} {goal.Desire:F2}: {brain.Actions[commands[0].Action]}"));

                recorder.Add(agent);
                recorder.Entity(0, "sentry", "sentries", sentryX, 0);
                recorder.Entity(1, "intruder", "intruders", intruderX, 0);
                recorder.Mark(Outline.Circle, "sight", sentryX, 0, 10);
                recorder.EndFrame(step * brain.Period);
            }
            File.WriteAllText("fight.jsonl", recorder.Text());
        }
    }
}
