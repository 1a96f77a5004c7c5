package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.IntArray;
import dev.weft.IntView;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the host can learn of where elements lie. */
class PlacementTest extends OnFakeDevice {
    @Test
    void slicesOverlapWhenTheyShareAnElement() {
        IntArray array = IntArray.allocate(device, 10);
        assertEquals(5, array.slice(2, 9).slice(3, 4).offset());
        assertTrue(array.slice(0, 5).overlaps(array.slice(4, 10)));
        assertFalse(array.slice(0, 5).overlaps(array.slice(5, 10)));
        assertFalse(array.overlaps(array.slice(5, 5)));
        assertFalse(array.overlaps(IntArray.allocate(device, 10)));
    }

    @Test
    void aViewGivesItsOffsetAndStrides() {
        IntArray array = IntArray.allocate(device, 30).slice(6, 30);
        IntView view = array.view(4, 6).slice(1, 1, 6, 2).transposed();
        assertSame(array, view.array());
        assertEquals(List.of(1L, 2L, 6L), List.of(view.offset(), view.stride(0), view.stride(1)));
        assertThrows(IllegalArgumentException.class, () -> view.stride(2));
    }
}
