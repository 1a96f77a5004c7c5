/** The classes that javac goes on to compile: launchers, and the code behind them. */
package dev.weft.processor.launcher;
