package org.fujizuka.storage.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fujizuka.storage.Steps.COSTS;

import java.util.List;
import org.fujizuka.config.storage.Area;
import org.fujizuka.protocol.storage.CacheState;
import org.fujizuka.protocol.storage.FileId;
import org.fujizuka.protocol.storage.Piece;
import org.junit.jupiter.api.Test;

class BlockCacheTest {
  private static final long BLOCK = 100;
  private static final long CAPACITY = BLOCK * COSTS.cacheLeastBlocks();
  private static final Piece WHOLE = new Piece(0, CAPACITY);
  private static final FileId OLD = new FileId(Area.CACHE, 1, 0, 1);
  private static final FileId NEW = new FileId(Area.CACHE, 2, 0, 1);

  private final BlockCache cache = new BlockCache(CAPACITY, COSTS, true);

  @Test
  void theLeastRecentlyUsedBlockIsEvictedWhole() {
    cache.fill(OLD, List.of(WHOLE));
    cache.read(OLD, new Piece(0, 1));

    cache.fill(NEW, List.of(new Piece(0, 1)));

    assertThat(cache.gaps(OLD, WHOLE)).containsExactly(new Piece(BLOCK, BLOCK));
  }

  @Test
  void dirtyDataIsNotEvictedUntilItIsClean() {
    List<Piece> oneByte = List.of(new Piece(0, 1));
    assertThat(cache.write(OLD, List.of(WHOLE))).isTrue();
    assertThat(cache.write(NEW, oneByte)).isFalse();

    cache.markClean(OLD, WHOLE);

    assertThat(cache.write(NEW, oneByte)).isTrue();
    assertThat(cache.gaps(OLD, WHOLE)).containsExactly(new Piece(0, BLOCK));
  }

  @Test
  void aCommonFileIsNeverEvicted() {
    FileId common = new FileId(Area.CACHE, 3, 0, 0);
    cache.fill(common, List.of(new Piece(0, BLOCK)));

    cache.fill(NEW, List.of(WHOLE));

    assertThat(cache.gaps(common, new Piece(0, BLOCK))).isEmpty();
    assertThat(cache.gaps(NEW, WHOLE)).containsExactly(new Piece(0, BLOCK));
  }

  @Test
  void theSpansListCleanDataByAgeAndThenDirtyData() {
    cache.write(NEW, List.of(new Piece(0, 10)));
    cache.fill(OLD, List.of(new Piece(0, 3 * BLOCK)));
    cache.read(OLD, new Piece(0, 1));

    assertThat(cache.spans())
        .containsExactly(
            new CacheState.Span(OLD, BLOCK, 3 * BLOCK, false),
            new CacheState.Span(OLD, 0, BLOCK, false),
            new CacheState.Span(NEW, 0, 10, true));
  }
}
