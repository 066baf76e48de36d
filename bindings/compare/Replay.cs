// Makes a tape's calls through the C# wrapper, and writes the answers. Usage: Replay.exe EXPORT CALLS ANSWERS. tape.rs has the forms.

using System.Collections.Generic;
using System.IO;
using System.Linq;
using Sparrer;

static class Replay
{
    static BinaryWriter answers;

    static void Put(double number) => answers.Write(number);

    static void Put(Arguments arguments, int count)
    {
        for (var i = 0; i < count; i++) Put(arguments[i]);
    }

    static void Put(List<Command> commands)
    {
        Put(commands.Count);
        foreach (var command in commands)
        {
            Put(command.Action);
            Put(command.Arguments, command.ArgumentCount);
        }
    }

    static Numbers Senses(IEnumerable<double> values)
    {
        var numbers = new Numbers();
        foreach (var value in values) numbers.Add(value);
        return numbers;
    }

    static void Update(Agent agent, double[] senses)
    {
        var commands = agent.Update(Senses(senses));
        Put(agent.Goal?.Goal ?? -1);
        Put((double?)agent.Goal?.Item ?? -1);
        Put(commands);
        Put(agent.Orders.Count);
        foreach (var order in agent.Orders)
        {
            Put(order.Signature);
            Put((uint)order.To);
            Put(order.Sender);
            Put(order.Arguments, Arguments.Most);
        }
    }

    static Agent Call(int call, Agent agent, double[] n, Brain brain, Brain copy)
    {
        switch (call)
        {
            case 0: return new Agent(brain, (ulong)n[1] << 32 | (ulong)n[2], (uint)n[0], string.Concat(n.Skip(3).Select(letter => (char)letter)));
            case 1: Update(agent, n); break;
            case 2: agent.Report((int)n[0], (Status)n[1]); break;
            case 3:
                var order = new Order { Signature = (ulong)n[0], To = (Audience)n[1], Sender = (uint)n[2] };
                for (var i = 0; i < Arguments.Most; i++) order.Arguments[i] = n[3 + i];
                agent.Hear(order);
                break;
            case 4: Put(agent.Imagine((uint)n[0], Senses(n.Skip(2)), n[1] < 0 ? (uint?)null : (uint)n[1])); break;
            case 5: agent.ReportImagined((uint)n[0], (int)n[1], (Status)n[2]); break;
            case 6: agent.Retire(); break;
            case 7: agent.SetClock((uint)n[0]); break;
            case 8: agent.SetTactic(brain.Tactics[(int)n[0]]); break;
            case 9: agent.SetParam(brain.Params[(int)n[0]], n[1]); break;
            case 10: using (agent) return Agent.Restore(brain, agent.Save());
            default: agent.Brain = copy; break;
        }
        return agent;
    }

    static void Main(string[] paths)
    {
        var agents = new Dictionary<int, Agent>();
        using (Brain brain = new Brain(File.ReadAllBytes(paths[0])), copy = new Brain(File.ReadAllBytes(paths[0])))
        using (var calls = new BinaryReader(File.OpenRead(paths[1])))
        using (answers = new BinaryWriter(File.Create(paths[2])))
        {
            for (var length = calls.BaseStream.Length; calls.BaseStream.Position < length;)
            {
                int call = (int)calls.ReadDouble(), index = (int)calls.ReadDouble();
                var numbers = new double[(int)calls.ReadDouble()];
                for (var i = 0; i < numbers.Length; i++) numbers[i] = calls.ReadDouble();
                agents.TryGetValue(index, out var agent);
                agents[index] = Call(call, agent, numbers, brain, copy);
            }
        }
    }
}
