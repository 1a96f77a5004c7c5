/** Records what devices spend their time on. */
package dev.weft.internal.profile;
