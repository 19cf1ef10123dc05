package dev.dialtap.cli.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reconstructs a container's standard output from a file of Docker's json-file driver or of a CRI runtime. Both cut a
 * long line into records of 16 KiB. A joined line is followed by one empty line for each further record, so that line
 * numbers stay those of the file.
 */
final class ContainerLog extends InputStream {
    /** How many leading bytes {@link #isOne} needs. */
    static final int HEAD_BYTES = 64;

    private static final String DOCKER = "{\"log\":";
    private static final Pattern CRI = Pattern.compile("\\d{4}-\\S+ (stdout|stderr) ([PF])\\S*(?: |$)");
    private static final int MAX_RECORD_BYTES = 16 << 20;

    private final Lines records;
    private InputStream piece = InputStream.nullInputStream();
    private int recordsOfOpenLine;

    private static final class DockerRecord {
        String log = "";
        String stream = "";
    }

    ContainerLog(InputStream file) {
        records = new Lines(file, 1 << 16);
    }

    static boolean isOne(byte[] head) {
        String text = new String(head, ISO_8859_1);
        return text.startsWith(DOCKER) || CRI.matcher(text).lookingAt();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (piece.available() == 0 && records.hasLineBefore(Long.MAX_VALUE)) {
            String output = outputOf(records.readNBytes(MAX_RECORD_BYTES));
            records.nextLine();
            boolean lineIsOpen = output.isEmpty() ? recordsOfOpenLine > 0 : !output.endsWith("\n");
            recordsOfOpenLine++;
            if (!lineIsOpen) {
                output += "\n".repeat(recordsOfOpenLine - (output.isEmpty() ? 0 : 1));
                recordsOfOpenLine = 0;
            }
            piece = new ByteArrayInputStream(output.getBytes(ISO_8859_1));
        }
        return piece.read(into, offset, length);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    /**
     * The standard output that one record holds, with one char for each byte, because a record may end inside a
     * character.
     */
    private static String outputOf(byte[] record) throws IOException {
        String text = new String(record, ISO_8859_1);
        Matcher cri = CRI.matcher(text);
        if (cri.lookingAt()) {
            String lineEnd = cri.group(2).equals("F") ? "\n" : "";
            return cri.group(1).equals("stdout") ? text.substring(cri.end()) + lineEnd : "";
        }
        if (!text.startsWith(DOCKER)) {
            return text + "\n";
        }
        try {
            DockerRecord docker = LineMapper.WITHOUT_ITEMS.readValue(record, DockerRecord.class);
            return docker.stream.equals("stderr") ? "" : new String(docker.log.getBytes(UTF_8), ISO_8859_1);
        } catch (JsonProcessingException brokenRecord) {
            // EntryReader reports the line as damaged if it holds a part of an entry.
            return text + "\n";
        }
    }
}
