package dev.weft.processor.model;

/**
 * A parameter or local variable.
 *
 * @param id unique within a member, its lambdas included
 * @param reassigned whether more than one place gives it a value
 */
public record Local(int id, String name, boolean reassigned) {}
