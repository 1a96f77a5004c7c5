/** What a target is, and what the printers of curly-brace languages share. */
package dev.weft.processor.target;
