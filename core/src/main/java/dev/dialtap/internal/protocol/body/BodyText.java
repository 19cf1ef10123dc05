package dev.dialtap.internal.protocol.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Captured bytes, meant to be UTF-8 but not trusted to be. The array is never changed once it is wrapped. */
public final class BodyText {
    /** What a logged body has in place of bytes that were cut. */
    public static final String CUT_MARK = ">>";

    public static final BodyText EMPTY = new BodyText(new byte[0], 0, false);

    private final byte[] bytes;
    private final int length;
    private final boolean cut;
    private final @Nullable MemberNames names;

    public BodyText(byte[] bytes, int length, boolean cut) {
        this(bytes, length, cut, null);
    }

    private BodyText(byte[] bytes, int length, boolean cut, @Nullable MemberNames names) {
        this.names = names;
        this.bytes = bytes;
        this.length = length;
        this.cut = cut;
    }

    public static BodyText of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new BodyText(bytes, bytes.length, false);
    }

    /** The first {@code length} bytes of a longer text, less a character that the cut would split. */
    public static BodyText cutAt(byte[] bytes, int length) {
        int lead = length - 1;
        while (lead > 0 && length - lead < 4 && (bytes[lead] & 0xC0) == 0x80) {
            lead--;
        }
        boolean split = lead >= 0 && Integer.numberOfLeadingZeros(~bytes[lead] << 24) > length - lead;
        return new BodyText(bytes, split ? lead : length, true);
    }

    /**
     * A rendering of this text, to be logged in its place. The rendering is cut to this text's length, so that the body
     * limit holds.
     */
    public BodyText renderedAs(ByteBuilder rendering, boolean lostSome) {
        boolean cutShort = cut || lostSome || rendering.length() > length;
        rendering.shrinkTo(length);
        return cutShort
                ? cutAt(rendering.array(), rendering.length())
                : new BodyText(rendering.array(), rendering.length(), false);
    }

    /**
     * This text with the member names from a scan of all of it, for {@link #mayHaveMember}. Derived texts do not
     * inherit them.
     */
    public BodyText withNames(MemberNames scanned) {
        return new BodyText(bytes, length, cut, scanned);
    }

    /** False only if a scan has shown that the text has no JSON member of this name. */
    public boolean mayHaveMember(String name) {
        return names == null || names.mayHave(name);
    }

    /** The backing array, of which the first {@link #length()} bytes count. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** Whether the body was longer than this text. The entry then ends the text with {@code >>}. */
    public boolean isCut() {
        return cut;
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8) + (cut ? CUT_MARK : "");
    }
}
