/**
 * From the model to the IR, by running the kernel at compile time with everything known but its numbers. That one
 * evaluation inlines helpers, resolves lambdas and generics, takes records and views apart, fixes Java's order of
 * evaluation, and places the checks.
 */
package dev.weft.processor.lower;
