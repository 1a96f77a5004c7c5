/** Named passes, the tables that order them, and what runs a table. */
package dev.weft.processor.pass;
