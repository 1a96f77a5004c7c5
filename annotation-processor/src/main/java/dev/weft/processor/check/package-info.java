/** The rules that can be checked only on a whole kernel, one to a file. Each throws a refusal. */
package dev.weft.processor.check;
