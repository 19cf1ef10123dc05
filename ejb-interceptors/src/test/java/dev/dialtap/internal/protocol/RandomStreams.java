package dev.dialtap.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dialtap.api.LlmApi;
import java.util.List;
import java.util.Random;

/** Seeded streams of every API, in runs of like events as models send them, with awkward text and framing. */
public final class RandomStreams {
    private static final List<String> TEXT = List.of(
            "a", "word ", "€", "😀", "\\n", "\\\"", "\\\\", "\\u00e9", "}", "]", "{", ",", ":", "data: ", "[DONE]");

    // In a template $ is text, ^ is spaces, ~ counts up, and # is a small number that changes now and then.
    private static final List<String> CHAT = List.of(
            "{'id':'c#','created':#,'choices':[{'index':0,'delta':{'content':'$'},'finish_reason':null}],'obfuscation':'$'}",
            "{'choices':[{'index':#,'delta':{'role':'assistant','content':'','reasoning_content':'$'}}],'usage':null}",
            "{'choices':[{'delta':{'tool_calls':[{'index':#,'function':{'arguments':'$'}}]}}],'p':'$'}",
            "{'choices':[{'delta':{'tool_calls':[{'id':'t#','function':{'name':'f','arguments':'$'}}]}}]}",
            "{'choices':[{'delta':{'tool_calls':[{'function':{'name':'f','arguments':'$'}}]}}]}",
            "{'choices':[{'delta':{'reasoning':'$','reasoning_details':[{'index':0,'text':'$'}]}}]}",
            "{'choices':[{'delta':{'content':[{'type':'text','text':'$'}]}}]}",
            "{'choices':[{'delta':{'refusal':'$'},'logprobs':{'refusal':[{'token':'t'}]}}]}",
            "{'choices':[{'delta':{'content':'$'},'finish_reason':'stop'}],'usage':{'completion_tokens':~}}",
            "{'choices':[{'delta':{'content':'$'}}],'error':{'code':#}}");
    private static final List<String> RESPONSES = List.of(
            "{'type':'response.created','response':{'id':'r#','status':'in_progress','output':[]}}",
            "{'type':'response.output_item.added','output_index':#,'item':{'type':'message','content':[]}}",
            "{'type':'response.output_text.delta','sequence_number':~,'output_index':#,'content_index':0,'delta':'$','obfuscation':'$'}",
            "{'type':'response.function_call_arguments.delta','delta':'$','output_index':#,'sequence_number':~}",
            "{'type':'response.reasoning_summary_text.delta','summary_index':#,'delta':'$'}",
            "{'type':'response.audio.delta','delta':'$','sequence_number':~}",
            "{'type':'response.completed','response':{'output':[],'usage':{'input_tokens':~}}}");
    private static final List<String> MESSAGES = List.of(
            "{'type':'message_start','message':{'id':'m#','content':[],'usage':{'input_tokens':~}}}",
            "{'type':'content_block_start','index':#,'content_block':{'type':'text','text':'$'}}",
            "{'type':'content_block_delta','index':#,'delta':{'type':'text_delta','text':'$'}^}",
            "{'type':'content_block_delta','index':#,'delta':{'type':'thinking_delta','thinking':'$'}^}",
            "{'type':'content_block_delta','index':#,'delta':{'type':'input_json_delta','partial_json':'$'}}",
            "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'output_tokens':~}}");

    private final Random random;
    private int counter;
    private int small;

    public RandomStreams(Random random) {
        this.random = random;
    }

    byte[] stream(LlmApi api) {
        List<String> templates = switch (api) {
            case OPENAI_RESPONSES -> RESPONSES;
            case ANTHROPIC_MESSAGES -> MESSAGES;
            default -> CHAT;
        };
        String lineEnd = pick(List.of("\n", "\r\n", "\r"));
        StringBuilder stream = new StringBuilder();
        for (int runs = 1 + random.nextInt(8); runs > 0; runs--) {
            String template = Wire.json(pick(templates));
            for (int events = 1 + random.nextInt(12); events > 0; events--) {
                stream.append(random.nextInt(10) == 0 ? pick(List.of(": ping", "event: x", "id: 1")) + lineEnd : "");
                stream.append(pick(List.of("data: ", "data:")))
                        .append(fill(template))
                        .append(lineEnd)
                        .append(lineEnd);
            }
        }
        return stream.toString().getBytes(UTF_8);
    }

    /** Overwrites a few bytes, mostly with ones that mean something to a parser. */
    byte[] damage(byte[] body) {
        byte[] telling = "\"\\{}[],: \n\r0e-".getBytes(UTF_8);
        for (int count = 1 + random.nextInt(6); count > 0; count--) {
            body[random.nextInt(body.length)] =
                    random.nextInt(5) == 0 ? (byte) random.nextInt() : telling[random.nextInt(telling.length)];
        }
        return body;
    }

    /** The inside of a JSON string; now and then one that is too long for its event to be read in one piece. */
    public String text() {
        StringBuilder text =
                new StringBuilder(random.nextInt(400) == 0 ? "long ".repeat(SseFramer.MAX_WHOLE_EVENT_BYTES / 2) : "");
        for (int pieces = random.nextInt(6); pieces > 0; pieces--) {
            text.append(pick(TEXT));
        }
        return text.toString();
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String fill(String template) {
        small = random.nextInt(8) == 0 ? random.nextInt(3) : small;
        StringBuilder event = new StringBuilder();
        template.chars()
                .forEach(c -> event.append(
                        switch (c) {
                            case '$' -> text();
                            case '~' -> String.valueOf(counter++);
                            case '#' -> String.valueOf(small);
                            case '^' -> " ".repeat(random.nextInt(5));
                            default -> Character.toString(c);
                        }));
        return event.toString();
    }
}
