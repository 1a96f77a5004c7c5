/** What a machine needs whose items really run side by side, whatever language its driver takes. */
package dev.weft.processor.gpu;
