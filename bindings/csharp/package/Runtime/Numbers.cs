using System;

namespace Sparrer
{
    /// <summary>What an agent senses. The typed names that `sparrer export` writes have a class of this kind.</summary>
    public interface ISenses
    {
        void Pack(Numbers numbers);
    }

    /// <summary>
    /// Senses as the runtime takes them: the role's sensors in order, and then for each list the count of its items, and those.
    /// A thing is its id, then its fields. NaN is not known: as a bool it is false, and as a sensor's id there is no such thing.
    /// </summary>
    public sealed class Numbers : ISenses
    {
        internal double[] Values = new double[16];

        public int Count { get; private set; }

        public void Clear() => Count = 0;

        public void Add(double value)
        {
            if (Count == Values.Length) Array.Resize(ref Values, 2 * Count);
            Values[Count++] = value;
        }

        public void AddUnknown(int count)
        {
            for (var i = 0; i < count; i++) Add(double.NaN);
        }

        void ISenses.Pack(Numbers numbers)
        {
            for (int i = 0, count = Count; i < count; i++) numbers.Add(Values[i]);
        }
    }
}
