/** What a failed or printing launch has to say, and who must hear it. */
package dev.weft.internal.fault;
