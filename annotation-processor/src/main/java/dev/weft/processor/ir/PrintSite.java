package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;
import java.util.List;

/** What the host needs to format a {@code printf}. */
public record PrintSite(String format, List<Primitive> types) {}
