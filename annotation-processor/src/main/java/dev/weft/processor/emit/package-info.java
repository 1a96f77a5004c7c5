/** What the emitters of curly-brace languages share. */
package dev.weft.processor.emit;
