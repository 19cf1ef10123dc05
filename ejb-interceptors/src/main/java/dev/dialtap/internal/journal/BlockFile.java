package dev.dialtap.internal.journal;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * A file of fixed size, mapped into memory, that holds items in chains of blocks. Adding and removing cost no system call,
 * and the process may die between any two of their steps. Freed blocks are used first, so a healthy server touches few pages.
 *
 * <pre>
 * block 0      magic, version, number of blocks or 0 until the file is whole
 * other blocks state, next block, data
 * an item      offset and time of its batch, slot, version, length, checksum, payload
 * </pre>
 */
final class BlockFile {
    static final int NONE = 0;

    private static final long MAGIC = 0x4469616c5461704aL;
    private static final int VERSION = 1;
    private static final int BLOCK = 512;
    private static final int BLOCK_COUNT = 12;
    // Set last, in an item's first block.
    private static final int LIVE = 0x4c495645;

    private static final int STATE = 0;
    private static final int NEXT = 4;
    private static final int DATA = 8;
    private static final int BATCH_OFFSET = 8;
    private static final int BATCH_TIME = 16;
    private static final int SLOT = 24;
    private static final int ITEM_VERSION = 32;
    private static final int LENGTH = 36;
    private static final int CHECKSUM = 40;
    private static final int FIRST_DATA = 44;

    private final MappedByteBuffer map;
    private final int blocks;
    // All guarded by this. The file's own links are not trusted after it has been read.
    private final int[] next;
    private int firstFree;
    private int used;
    private boolean closed;

    /** Of two items with one slot, the one with the higher version is in force. */
    record Item(int block, long slot, int version, LogPosition batch) {}

    /** The whole items of a file, and whether it had others or was cut short. */
    record Contents(BlockFile file, List<Item> items, boolean torn) {}

    private BlockFile(FileChannel channel, int blocks) throws IOException {
        map = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) blocks * BLOCK);
        this.blocks = blocks;
        next = new int[blocks];
    }

    /** Writes every byte now: on a full disk, touching a mapped page that has no room yet would be a fatal signal. */
    static BlockFile create(FileChannel empty, int bytes) throws IOException {
        int blocks = bytes / BLOCK;
        OutputStream out = Channels.newOutputStream(empty);
        out.write(ByteBuffer.allocate(BLOCK).putLong(MAGIC).putInt(VERSION).array());
        byte[] zeros = new byte[1 << 16];
        for (int left = (blocks - 1) * BLOCK; left > 0; left -= zeros.length) {
            out.write(zeros, 0, Math.min(left, zeros.length));
        }
        BlockFile file = new BlockFile(empty, blocks);
        file.map.putInt(BLOCK_COUNT, blocks);
        file.freeAllBut(new BitSet());
        return file;
    }

    /** Empty for a file that is no journal of this version. */
    static Optional<Contents> read(FileChannel channel) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(BLOCK);
        if (channel.read(header, 0) < BLOCK
                || header.getLong(0) != MAGIC
                || header.getInt(8) != VERSION
                || channel.size() > Integer.MAX_VALUE) {
            return Optional.empty();
        }
        BlockFile file = new BlockFile(channel, (int) (channel.size() / BLOCK));
        int stated = header.getInt(BLOCK_COUNT);
        return Optional.of(file.scan(stated != 0 && stated != file.blocks));
    }

    /** The item's first block, or {@link #NONE} if more than that percentage of the file would then be in use. */
    int add(long slot, int version, byte[] payload, int mostPercent) {
        int checksum = checksum(slot, version, payload);
        int needed = blocksFor(payload.length);
        synchronized (this) {
            if (closed || (used + needed) * 100L > (blocks - 1L) * mostPercent) {
                return NONE;
            }
            int first = firstFree;
            int copied = 0;
            for (int count = 1; count <= needed; count++) {
                int block = firstFree;
                firstFree = next[block];
                next[block] = count == needed ? NONE : firstFree;
                int start = count == 1 ? FIRST_DATA : DATA;
                int piece = Math.min(payload.length - copied, BLOCK - start);
                map.putInt(block * BLOCK + NEXT, next[block]).put(block * BLOCK + start, payload, copied, piece);
                copied += piece;
            }
            used += needed;
            int at = first * BLOCK;
            map.putLong(at + BATCH_TIME, 0)
                    .putLong(at + SLOT, slot)
                    .putInt(at + ITEM_VERSION, version)
                    .putInt(at + LENGTH, payload.length)
                    .putInt(at + CHECKSUM, checksum);
            VarHandle.storeStoreFence();
            map.putInt(at + STATE, LIVE);
            return first;
        }
    }

    synchronized void remove(int first) {
        if (closed) {
            return;
        }
        map.putInt(first * BLOCK + STATE, 0);
        int last = first;
        for (used--; next[last] != NONE; used--) {
            last = next[last];
        }
        next[last] = firstFree;
        firstFree = first;
    }

    synchronized void setBatch(int first, LogPosition batch) {
        if (!closed) {
            map.putLong(first * BLOCK + BATCH_OFFSET, batch.offset());
            VarHandle.storeStoreFence();
            map.putLong(first * BLOCK + BATCH_TIME, batch.epochMillis());
        }
    }

    /** Empty once the file is closed. */
    synchronized Optional<byte[]> payload(int first) {
        if (closed) {
            return Optional.empty();
        }
        byte[] payload = new byte[map.getInt(first * BLOCK + LENGTH)];
        int copied = 0;
        for (int block = first; block != NONE; block = next[block]) {
            int start = block == first ? FIRST_DATA : DATA;
            int piece = Math.min(payload.length - copied, BLOCK - start);
            map.get(block * BLOCK + start, payload, copied, piece);
            copied += piece;
        }
        return Optional.of(payload);
    }

    synchronized boolean isEmpty() {
        return used == 0;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** Not under the lock, since calls must not wait for the disk. */
    void sync() {
        if (!isClosed()) {
            map.force();
        }
    }

    /** Nothing touches the mapping afterwards, so the file may be emptied. Java cannot unmap it. */
    synchronized void close() {
        closed = true;
    }

    /** Clears the torn items, after the caller has kept a copy of them. */
    synchronized void clearTorn() {
        for (int block = firstFree; block != NONE; block = next[block]) {
            map.putInt(block * BLOCK + STATE, 0);
        }
        map.putInt(BLOCK_COUNT, blocks);
    }

    private synchronized Contents scan(boolean cutShort) {
        List<Item> items = new ArrayList<>();
        BitSet taken = new BitSet();
        boolean torn = cutShort;
        for (int block = 1; block < blocks; block++) {
            int at = block * BLOCK;
            if (map.getInt(at + STATE) == 0) {
                continue;
            }
            Item item = new Item(
                    block,
                    map.getLong(at + SLOT),
                    map.getInt(at + ITEM_VERSION),
                    new LogPosition(map.getLong(at + BATCH_OFFSET), map.getLong(at + BATCH_TIME)));
            if (map.getInt(at + STATE) == LIVE && claimChain(item, taken)) {
                items.add(item);
            } else {
                torn = true;
            }
        }
        freeAllBut(taken);
        return new Contents(this, items, torn);
    }

    /** Whether the item is whole; then its blocks are added to those taken. */
    private boolean claimChain(Item item, BitSet taken) {
        int length = map.getInt(item.block() * BLOCK + LENGTH);
        if (length < 0 || length > map.capacity()) {
            return false;
        }
        Set<Integer> chain = new HashSet<>();
        for (int block = item.block(); block != NONE; block = next[block]) {
            if (block < 0 || block >= blocks || taken.get(block) || !chain.add(block)) {
                return false;
            }
            next[block] = map.getInt(block * BLOCK + NEXT);
        }
        boolean whole = chain.size() == blocksFor(length)
                && checksum(item.slot(), item.version(), payload(item.block()).orElseThrow())
                        == map.getInt(item.block() * BLOCK + CHECKSUM);
        if (whole) {
            chain.forEach(taken::set);
        }
        return whole;
    }

    private synchronized void freeAllBut(BitSet taken) {
        for (int block = blocks - 1; block > 0; block--) {
            if (!taken.get(block)) {
                next[block] = firstFree;
                firstFree = block;
            }
        }
        used = taken.cardinality();
    }

    private static int blocksFor(int length) {
        return (length + FIRST_DATA - DATA + BLOCK - DATA - 1) / (BLOCK - DATA);
    }

    private static int checksum(long slot, int version, byte[] payload) {
        CRC32C crc = new CRC32C();
        crc.update(payload, 0, payload.length);
        return (int) crc.getValue() ^ Long.hashCode(slot) ^ (version * 31);
    }
}
