package dev.weft.backend;

/** What a driver calls a queue and its surroundings, as {@link dev.weft.NativeQueue} gives them to users. */
public record NativeHandles(long queue, long context, long device, long driver) {}
