/** The rules that can be checked only on a whole kernel. Each throws a refusal. */
package dev.weft.processor.check;
