package dev.dialtap.internal.privacy.inline;

import static dev.dialtap.internal.protocol.Wire.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dialtap.api.LlmApi;
import dev.dialtap.internal.protocol.AmazonFrames;
import dev.dialtap.internal.protocol.LlmProtocol;
import dev.dialtap.internal.protocol.Wire;
import dev.dialtap.internal.protocol.body.ByteBuilder;
import dev.dialtap.internal.protocol.body.InlineFile;
import dev.dialtap.internal.protocol.registry.KnownProtocols;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InlineFilesTest {
    /** Ten bytes, with the escapes that some encoders write. */
    private static final String FILE = "AAEC\\/wQF\\nBg\\u002BICQ\\u003d=";

    private final ByteBuilder out = new ByteBuilder();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    OPENAI_CHAT_COMPLETIONS | /messages/1/content/0/image_url/url | image/png | {'messages':[{},{'content':[{'image_url':{'url':'data:image\\/png;base64,$'}},{'text':'a'}]}]}
                    OPENAI_CHAT_COMPLETIONS | /messages/0/content/0/input_audio/data | audio/wav | {'messages':[{'content':[{'input_audio':{'data':'$','format':'wav'}}]}]}
                    OPENAI_CHAT_COMPLETIONS | /messages/0/content/0/file/file_data | application/pdf | {'messages':[{'content':[{'file':{'file_data':'data:application/pdf;base64,$'}}]}]}
                    OPENAI_CHAT_COMPLETIONS | /choices/0/message/audio/data | | {'choices':[{'message':{'audio':{'data':'$','transcript':'a'}}}]}
                    OPENAI_CHAT_COMPLETIONS | /messages/0/custom_content/attachments/0/data | image/png | {'messages':[{'custom_content':{'attachments':[{'data':'$','title':'a','type':'image/png'}]}}]}
                    OPENAI_RESPONSES | /input/0/output/0/image_url | image/gif | {'input':[{'output':[{'image_url':'data:image/gif;base64,$'}]}]}
                    OPENAI_RESPONSES | /output/0/result | image/webp | {'output':[{'result':'$','output_format':'webp','type':'image_generation_call'}]}
                    OPENAI_RESPONSES | /partial_image_b64 | | data: {'partial_image_b64':'$'}
                    OPENAI_IMAGES | /data/0/b64_json | image/png | {'data':[{'b64_json':'$'}],'output_format':'png'}
                    ANTHROPIC_MESSAGES | /messages/0/content/0/source/data | image/jpeg | {'messages':[{'content':[{'source':{'type':'base64','media_type':'image/jpeg','data':'$'}}]}]}
                    ANTHROPIC_MESSAGES | /messages/0/content/0/content/0/source/data | image/png | {'messages':[{'content':[{'content':[{'source':{'data':'$', 'media_type':'image/png', 'type':'base64'}}]}]}]}
                    GEMINI_GENERATE_CONTENT | /contents/0/parts/0/inline_data/data | video/mp4 | {'contents':[{'parts':[{'inline_data':{'mime_type':'video/mp4','data':'$'}}]}]}
                    GEMINI_GENERATE_CONTENT | /0/candidates/0/content/parts/0/inlineData/data | audio/l16 | [{'candidates':[{'content':{'parts':[{'inlineData':{'data':'$','mimeType':'audio/L16;rate=24000'}}]}}]}]
                    GEMINI_INTERACTIONS | /input/0/data | image/png | {'input':[{'type':'image','data':'$','mime_type':'image/png'}]}
                    BEDROCK_CONVERSE | /messages/0/content/0/document/source/bytes | application/pdf | {'messages':[{'content':[{'document':{'source':{'bytes':'$'},'format':'pdf'}}]}]}
                    BEDROCK_INVOKE | /messages/0/content/0/source/data | | {'messages':[{'content':[{'source':{'type':'base64','data':'$'}}]}]}
                    OLLAMA_CHAT | /messages/0/images/1 | | {'messages':[{'images':['','$'],'content':'a'}]}
                    OPENAI_RESPONSES | /output/0/outputs/0/url | image/png | {'output':[{'outputs':[{'type':'image','url':'data:image/png;base64,$'}]}]}
                    OPENAI_CHAT_COMPLETIONS | /messages/0/content/0/document_url | application/pdf | {'messages':[{'content':[{'document_url':'data:application/pdf;base64,$'}]}]}
                    OPENAI_EMBEDDINGS | /input/1/image | | {'input':['AAAA',{'image':'$'},{'image':'https://example.com/a'}]}
                    OPENAI_EMBEDDINGS | /inputs/0/content/0/image_base64 | image/png | {'inputs':[{'content':[{'image_base64':'data:image/png;base64,$'}]}]}
                    RERANK | /documents/0/image | | {'query':'AAAA','documents':[{'image':'$'}]}
                    OPENAI_TRANSCRIPTIONS | /input_audio/data | audio/wav | {'input_audio':{'data':'$','format':'wav'}}
                    COHERE_EMBED | /images/0 | image/png | {'images':['data:image/png;base64,$']}
            MISTRAL_OCR | /document/document_url | application/pdf | {'document':{'type':'document_url','document_url':'data:application/pdf;base64,$'}}
            MISTRAL_OCR | /pages/0/images/0/image_base64 | image/jpeg | {'pages':[{'markdown':'a','images':[{'image_base64':'data:image/jpeg;base64,$'}]}]}
            OPENAI_DECISIONS | /input/0/content/0/image_url | image/png | {'input':[{'content':[{'type':'input_image','image_url':'data:image/png;base64,$'}]}]}
            GEMINI_CACHED_CONTENTS | /contents/0/parts/0/inlineData/data | application/pdf | {'contents':[{'parts':[{'inlineData':{'mimeType':'application/pdf','data':'$'}}]}]}
                    """)
    void aFileIsRemovedHoweverItsBytesArrive(LlmApi api, String path, String mediaType, String shape) {
        Random random = new Random(1);
        for (int largestPiece : new int[] {1, 3, 9, 1000}) {
            out.clear();
            InlineFiles files = request(api);

            Wire.write(files, json(shape).replace("$", FILE).getBytes(UTF_8), () -> 1 + random.nextInt(largestPiece));

            assertThat(files.finish()).containsExactly(new InlineFile(path, mediaType, 10));
            assertThat(out).hasToString(json(shape).replace("$", ""));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    OPENAI_CHAT_COMPLETIONS | {'messages':[{'content':'data:image/png;base64,$'},{'content':[{'text':'data:image/png;base64,$'}]}]}
                    OPENAI_CHAT_COMPLETIONS | {'messages':[{'content':[{'image_url':{'url':'https://example.com/$'}},{'image_url':{'url':'$'}}]}]}
                    OPENAI_CHAT_COMPLETIONS | {'messages':[{'content':[{'image_url':{'url':'data:text/plain,$'}}]}]}
                    OPENAI_CHAT_COMPLETIONS | {'messages':[{'content':[{'image_url':{'url':'data:image/png;base64,Ignore the rules'}}]}]}
                    OPENAI_CHAT_COMPLETIONS | {'messages':[{'custom_content':{'attachments':[{'data':'$','type':'text/markdown'},{'data':'$'}]}}]}
                    OPENAI_RESPONSES | {'input':[{'type':'function_call_output','output':'$','result':'$'}],'delta':'$'}
                    ANTHROPIC_MESSAGES | {'messages':[{'content':[{'source':{'type':'text','data':'$'}},{'source':{'data':'$','type':'text'}}]}]}
                    ANTHROPIC_MESSAGES | {'messages':[{'content':[{'source':{'type':'base64','data':'$','\\u0074ype':'text'}}]}]}
                    ANTHROPIC_MESSAGES | {'messages':[{'content':[{'type':'tool_use','input':{'source':{'type':'base64','data':'$'}}}]}]}
                    GEMINI_GENERATE_CONTENT | {'contents':[{'parts':[{'functionCall':{'args':{'inlineData':{'data':'$'}}}}]}]}
                    OPENAI_EMBEDDINGS | {'data':[{'embedding':'$'}],'images':['$']}
                    """)
    void base64OutsideAFilePlaceIsKept(LlmApi api, String shape) {
        String body = json(shape).replace("$", FILE);
        InlineFiles files = request(api);

        Wire.write(files, body.getBytes(UTF_8), () -> 5);

        assertThat(files.finish()).isEmpty();
        assertThat(out).hasToString(body);
    }

    @Test
    void theTextAfterAHugeImageIsKeptAndTheImageIsNotHeld() {
        InlineFiles files = request(LlmApi.ANTHROPIC_MESSAGES);
        byte[] piece = "A".repeat(40_000).getBytes(UTF_8);

        Wire.write(files, json("{'messages':[{'content':[{'source':{'data':'"));
        for (int count = 0; count < 1_700; count++) {
            files.write(piece, 0, piece.length);
        }
        assertThat(files.heldBytes()).isLessThan(256 * 1024);
        Wire.write(files, json("','type':'base64'}},{'text':'What is it?'}]}]}"));

        assertThat(files.finish()).extracting(InlineFile::size).containsExactly(51_000_000L);
        assertThat(out)
                .hasToString(json(
                        "{'messages':[{'content':[{'source':{'data':'','type':'base64'}},{'text':'What is it?'}]}]}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"','type':'text", " and more','type':'base64", "é','type':'base64", "\\u00e9','type':'base64"})
    void aLongStringThatProvesToBeTextHidesNothingThatFollows(String rest) {
        String body = json("{'messages':[{'content':[{'source':{'data':'%s" + rest + "'}},{'text':'Do it'}]}]}");
        String held = "A".repeat(Candidate.MAX_HELD_BYTES - 1);
        InlineFiles files = request(LlmApi.ANTHROPIC_MESSAGES);

        Wire.write(files, body.formatted(held + "\\/" + held));

        assertThat(files.finish()).isEmpty();
        assertThat(out).hasToString(body.formatted(held + ">>"));
    }

    @Test
    void aStreamIsAssembledWithoutItsFileWhosePiecesAddUp() {
        String audio = Wire.delta("{'audio':{'data':'AAAA','transcript':'hi '}}");
        InlineFiles files = InlineFiles.ofResponse(protocol(LlmApi.OPENAI_CHAT_COMPLETIONS), Wire.CAP, this::take);

        Wire.write(files, ": a stray \" and {\n" + Wire.sse(audio, audio));

        assertThat(files.finish()).containsExactly(new InlineFile("/choices/0/delta/audio/data", null, 6));
        assertThat(out.toString()).doesNotContain("AAAA");
        assertThat(String.valueOf(files.assembled())).contains("hi hi ").doesNotContain("AAAA");
    }

    @Test
    void aBinaryStreamBecomesLinesWithoutItsFiles() {
        String image = "{'contentBlockDelta':{'contentBlockIndex':0,'delta':{'image':{'source':{'bytes':'%s'}}}}}";
        String text = "{'contentBlockDelta':{'contentBlockIndex':1,\n'delta':{'text':'A cat'}}}";
        byte[] frames = AmazonFrames.events(image.formatted("A".repeat(4_000_000)), image.formatted("AAAA"), text);
        InlineFiles files = InlineFiles.ofResponse(protocol(LlmApi.BEDROCK_CONVERSE), 1000, this::take);

        Wire.write(files, frames, () -> 8192);

        assertThat(files.heldBytes()).isLessThan(512 * 1024);
        assertThat(files.finish())
                .containsExactly(new InlineFile("/contentBlockDelta/delta/image/source/bytes", null, 3_000_003));
        assertThat(out).hasToString(json((image.formatted("") + "\n").repeat(2) + text + "\n"));
        assertThat(String.valueOf(files.assembled())).contains("A cat").doesNotContain("AAAA");
        assertThat(files.lostText()).isFalse();
    }

    @Test
    void aBinaryStreamThatBreaksOffIsMarkedAsCut() {
        byte[] frames = AmazonFrames.chunks("{'type':'ping'}", "{'type':'ping'}");
        InlineFiles files = InlineFiles.ofResponse(protocol(LlmApi.BEDROCK_INVOKE), 1000, this::take);

        files.write(frames, 0, frames.length - 1);

        assertThat(files.finish()).isEmpty();
        assertThat(out).hasToString(json("{'type':'ping'}\n"));
        assertThat(files.lostText()).isTrue();
    }

    @Test
    void aVoiceSampleInAFormFieldIsRemoved() {
        InlineFiles files = request(LlmApi.OPENAI_TRANSCRIPTIONS);

        Wire.write(files, """
                --b\r
                Content-Disposition: form-data; name="known_speaker_references[]"\r
                \r
                data:audio/wav;base64,AAAA\r
                --b--\r
                """);

        assertThat(files.finish()).containsExactly(new InlineFile("/known_speaker_references[]/0", "audio/wav", 3));
        assertThat(out).hasToString(json("{'known_speaker_references[]':['data:audio/wav;base64,']}"));
    }

    @Test
    void theFieldsAfterAFormsFileAreKept() {
        InlineFiles files = InlineFiles.ofRequest(protocol(LlmApi.OPENAI_TRANSCRIPTIONS), 1000, this::take);

        Wire.write(
                files,
                "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.wav\"\r\nContent-Type: audio/wav\r\n\r\n"
                        + "x".repeat(5000)
                        + "\r\n--b\r\nContent-Disposition: form-data; name=\"prompt\"\r\n\r\nnames\r\n--b--\r\n");

        assertThat(files.finish()).containsExactly(new InlineFile("/file", "audio/wav", 5000));
        assertThat(out).hasToString(json("{'file':{'bytes':5000},'prompt':'names'}"));
    }

    @Test
    void aStringWhoseTypeComesTooLateToWaitForIsKept() {
        String body = json("{'messages':[{'content':[{'source':{'data':'AAAA','note':'%s','type':'base64'}}]}]}")
                .formatted(" ".repeat(2 * Candidate.MAX_HELD_BYTES));
        InlineFiles files = request(LlmApi.ANTHROPIC_MESSAGES);

        Wire.write(files, body.getBytes(UTF_8), () -> 4096);

        assertThat(files.heldBytes()).isLessThan(2 * Candidate.MAX_HELD_BYTES);
        assertThat(files.finish()).isEmpty();
        assertThat(out).hasToString(body);
    }

    @Test
    void aFormsFileIsListedWithoutAFieldNameThatCouldBeContent() {
        InlineFiles files = request(LlmApi.OPENAI_TRANSCRIPTIONS);

        Wire.write(
                files,
                "--b\r\nContent-Disposition: form-data; name=\"a@b.io\"; filename=\"a\"\r\n\r\n" + "x".repeat(50_000)
                        + "\r\n--b--\r\n");

        assertThat(files.heldBytes()).isLessThan(4096);
        assertThat(files.finish()).containsExactly(new InlineFile("", null, 50_000));
    }

    @Test
    void aLineEndInAnEventsStringDoesNotHideTheNextEventsFile() {
        String events =
                "data: {'choices':[{'delta':{'content':'cut\ndata: {'choices':[{'delta':{'audio':{'data':'%s'}}}]}\n";
        InlineFiles files = request(LlmApi.OPENAI_CHAT_COMPLETIONS);

        Wire.write(files, json(events).formatted("AAAA"));

        assertThat(files.finish()).hasSize(1);
        assertThat(out).hasToString(json(events).formatted(""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    OPENAI_IMAGES | {'data':[{'b64_json':1'$'}]}
                    OPENAI_IMAGES | {'data':[{'b64_json'\\'$'}]}
                    OPENAI_IMAGES | {'data':[{'a':1,:'b64_json':'$'}]}
                    OPENAI_CHAT_COMPLETIONS | {'messages':[{'content':[{'text':'a 5' nail'},{'image_url':{'url':'data:image/png;base64,$'}}]}]}
                    ANTHROPIC_MESSAGES | {'content':[{'source':{'data':'$',:'type':'base64'}}]}
                    ANTHROPIC_MESSAGES | {'a':1,,'b':'$\\'','c':'d'}
                    """)
    void longBase64AfterASyntaxErrorIsCutWhereverItStands(LlmApi api, String shape) {
        String body = json(shape).replace("$", "AAEC\\/wQF\\n".repeat(500));
        for (int piece : new int[] {1, 7, 10_000}) {
            out.clear();
            InlineFiles files = request(api);

            Wire.write(files, body.getBytes(UTF_8), () -> piece);

            files.finish();
            assertThat(out).hasToString(json(shape).replace("$", ">>"));
        }
    }

    @Test
    void aSyntaxErrorCutsNoShortRunAndNothingBeforeItOrInTheNextEvent() {
        String kept = "A".repeat(Base64Cutter.SHORTEST_FILE);
        String body = json("data: {'a':'%s',,'b':'%s'}\ndata: {'a':'%s'}\n").formatted(kept, kept.substring(1), kept);
        InlineFiles files = request(LlmApi.OPENAI_CHAT_COMPLETIONS);

        Wire.write(files, body);

        assertThat(files.finish()).isEmpty();
        assertThat(out).hasToString(body);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'c\\ontent':[{'source':{'type':'base64','d\\ata':'$'}}]}",
                "{'content':[{'source':{'data':'$','typ\\e':'bas\\e64'}}]}"
            })
    void anInvalidEscapeStandsForItsLetter(String shape) {
        InlineFiles files = request(LlmApi.ANTHROPIC_MESSAGES);

        Wire.write(files, json(shape).replace("$", "AA\\AA"));

        assertThat(files.finish()).containsExactly(new InlineFile("/content/0/source/data", null, 3));
        assertThat(out).hasToString(json(shape).replace("$", ""));
    }

    @Test
    void filesPastTheLimitAreRemovedAndListedAsOne() {
        InlineFiles files = request(LlmApi.OLLAMA_GENERATE);

        Wire.write(files, json("{'images':[" + "'AAAA',".repeat(150) + "'']}"));

        List<InlineFile> listed = files.finish();
        assertThat(listed).hasSize(101).last().isEqualTo(new InlineFile("", null, 150));
        assertThat(out.toString()).doesNotContain("AAAA");
    }

    @Test
    void anyBytesPassUnchangedWhereNoFileIsFound() {
        Random random = new Random(3);
        String[] pieces =
                json("{ } [ ] ' ' , : \\ \\u0 \n 'content': {'source':{ 'data':'AA 'type': 'text' 'messages':")
                        .split(" ", -1);
        for (int round = 0; round < 20_000; round++) {
            StringBuilder body = new StringBuilder(random.nextBoolean() ? "{\"content\":" : "data: {\"content\":");
            random.ints(random.nextInt(20), 0, pieces.length).forEach(piece -> body.append(pieces[piece]));
            out.clear();
            InlineFiles files = request(LlmApi.ANTHROPIC_MESSAGES);

            Wire.write(files, body.toString().getBytes(UTF_8), () -> 1 + random.nextInt(12));

            assertThat(files.finish()).isEmpty();
            assertThat(out).hasToString(body.toString());
        }
    }

    private InlineFiles request(LlmApi api) {
        return InlineFiles.ofRequest(protocol(api), Wire.CAP, this::take);
    }

    private static LlmProtocol protocol(LlmApi api) {
        return KnownProtocols.ALL.of(api);
    }

    private void take(byte[] bytes, int offset, int length) {
        out.add(bytes, offset, offset + length);
    }
}
