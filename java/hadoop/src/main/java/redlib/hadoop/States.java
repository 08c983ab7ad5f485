package redlib.hadoop;

/** A map task's state for each of its {@link KeySlots}. */
interface States {
    /** Adds what a mapper wrote. A new slot is the one after the last. */
    void add(int slot, Object written);

    /** The reduction's state. */
    Object get(int slot);

    /** An estimate of the bytes held. */
    long weight();
}
