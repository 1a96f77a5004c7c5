/**
 * The typed, structured IR of one kernel. Records, enums, lambdas and views are gone; what remains is scalars, flat
 * memory, and control flow that nests. Expressions are pure, so evaluation order is the order of statements.
 */
package dev.weft.processor.ir;
