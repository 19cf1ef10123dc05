package dev.dialtap.internal.log.file;

import dev.dialtap.internal.util.Interrupts;
import dev.dialtap.internal.util.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.logging.Logger;

/** Repairs a log that ends in mid-line. One malformed line stops some of the log's consumers for the whole file. */
public final class PartialLineRepair {
    private static final Logger LOG = Logger.getLogger("dev.dialtap");

    private PartialLineRepair() {}

    /** Moves what follows the last line end to {@code <log>.torn}, and returns the new size. The caller holds the write lock. */
    public static long moveAside(Path log) throws IOException {
        // A repeat can copy the partial line twice, which is harmless: no report reads the copy.
        return Interrupts.outlast(() -> copyAndTruncate(log));
    }

    private static long copyAndTruncate(Path log) throws IOException {
        try (FileChannel file = FileChannel.open(log, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            long size = file.size();
            long whole = endOfLastLine(file, size);
            if (whole == size) {
                return size;
            }
            Path aside = asideOf(log.toRealPath());
            try (FileChannel torn = PrivateFiles.append(aside)) {
                file.transferTo(whole, size - whole, torn);
                torn.write(ByteBuffer.wrap(new byte[] {'\n'}));
                LOG.warning("DialTap moved an unfinished line of " + (size - whole) + " bytes from the end of " + log
                        + " to " + aside);
            } catch (ClosedByInterruptException e) {
                throw e;
            } catch (IOException e) {
                LOG.warning("DialTap discards an unfinished line at the end of " + log
                        + ", because it cannot copy it to " + aside + ": " + e);
            }
            file.truncate(whole);
            return whole;
        }
    }

    static Path asideOf(Path log) {
        return log.resolveSibling(log.getFileName() + ".torn");
    }

    /** The position after the last line end within that size; 0 if there is none. */
    public static long endOfLastLine(FileChannel file, long size) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(8192);
        for (long end = size; end > 0; end -= block.capacity()) {
            long start = Math.max(0, end - block.capacity());
            file.read(block.clear().limit((int) (end - start)), start);
            for (int at = block.position() - 1; at >= 0; at--) {
                if (block.get(at) == '\n') {
                    return start + at + 1;
                }
            }
        }
        return 0;
    }
}
