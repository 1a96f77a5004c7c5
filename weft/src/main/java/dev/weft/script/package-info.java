/** Kernels from text, for JShell, notebooks and programs of one file. */
package dev.weft.script;
