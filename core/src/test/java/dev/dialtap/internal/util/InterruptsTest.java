package dev.dialtap.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterruptsTest {
    private final AtomicInteger attempts = new AtomicInteger();

    @AfterEach
    void clearInterrupt() {
        Thread.interrupted();
    }

    @Test
    void aStepWhoseChannelAnInterruptClosesStartsOver(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "abc");

        long size = Interrupts.outlast(() -> {
            try (FileChannel channel = FileChannel.open(file)) {
                if (attempts.incrementAndGet() == 1) {
                    Thread.currentThread().interrupt();
                }
                return channel.size();
            }
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(size).isEqualTo(3);
        assertThat(attempts).hasValue(2);
    }

    @Test
    void aTimeoutWhoseCausesFormACycleIsNoInterrupt() {
        IOException timeout = new SocketTimeoutException();
        timeout.initCause(new IllegalStateException(timeout));

        expectToFailWith(timeout);

        assertThat(attempts).hasValue(1);
    }

    @Test
    void aStepThatIsAlwaysInterruptedFailsAfterOneRepeat() {
        expectToFailWith(new IOException(new InterruptedException()));

        assertThat(attempts).hasValue(2);
        assertThat(Thread.interrupted()).isFalse();
    }

    private void expectToFailWith(IOException failure) {
        assertThatThrownBy(() -> Interrupts.outlast(() -> {
                    attempts.incrementAndGet();
                    throw failure;
                }))
                .isSameAs(failure);
    }
}
