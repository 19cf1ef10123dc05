package dev.dialtap.internal.export.file;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The process's own standard output. Liberty copies {@code System.out} into its logs and to telemetry. */
public final class StandardOutput implements LineTarget {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    @Override
    public boolean prepare(long fragment) {
        return true;
    }

    @Override
    public int write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        return length;
    }

    @Override
    public void close(long fragment) {}
}
