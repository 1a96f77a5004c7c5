package dev.weft.backend.cpu.reference;

/**
 * An access to an element, in terms that mean the same in a replay.
 *
 * @param array the buffer, or the call path that asks for a local array
 * @param offset of one of the bytes that it touched
 * @param stamp who made it and when: see {@link Grid}
 */
record Access(Object array, long offset, Kind kind, long stamp) {
    enum Kind {
        WRITE("write", true, false),
        READ("read", false, false),
        ATOMIC_WRITE("atomic write", true, true),
        ATOMIC_READ("atomic read", false, true);

        final String noun;
        final boolean writes;
        final boolean atomic;

        Kind(String noun, boolean writes, boolean atomic) {
            this.noun = noun;
            this.writes = writes;
            this.atomic = atomic;
        }

        boolean conflictsWith(Kind other) {
            return (writes || other.writes) && !(atomic && other.atomic);
        }
    }
}
