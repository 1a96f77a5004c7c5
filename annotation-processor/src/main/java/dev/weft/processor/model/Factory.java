package dev.weft.processor.model;

import java.util.List;

/**
 * The declaration of a {@code @Specialize} method. A generic one has one for each instance.
 *
 * @param typeArguments as a {@link Signature}'s
 */
public record Factory(MethodRef method, List<String> typeArguments, List<Signature.Parameter> parameters) {}
