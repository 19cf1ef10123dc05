package dev.dialtap.internal.protocol.google;

import static dev.dialtap.internal.protocol.content.FilePlace.BASE64;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ANSWER_TOKENS;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.CREDENTIAL;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.ENCODED;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.REPEATED;
import static dev.dialtap.internal.protocol.content.SensitiveMembers.Kind.SERVER_URL;

import dev.dialtap.internal.protocol.content.FilePlaces;
import dev.dialtap.internal.protocol.content.MessageFormat;
import dev.dialtap.internal.protocol.content.Parts;
import dev.dialtap.internal.protocol.content.SensitiveMembers;
import dev.dialtap.internal.protocol.json.Json;

/** The files, credentials and messages of Gemini's generateContent. Google accepts each name in two spellings. */
final class GeminiContent {
    private static final String REQUEST =
            "{,requests[].,generateContentRequest.}{contents[],content,systemInstruction,system_instruction}";
    private static final String DATA =
            ".parts[]{,.functionResponse.parts[],.function_response.parts[]}.{inlineData,inline_data}.data";

    static final FilePlaces FILES = FilePlaces.describedBy("mimeType", "mime_type")
            .with(BASE64, REQUEST + DATA, "candidates[].content" + DATA)
            .with(BASE64, "{instances[].image,instances[].video,predictions[]}.bytesBase64Encoded");

    static final SensitiveMembers SENSITIVE = SensitiveMembers.NONE
            .with(CREDENTIAL, "**.{streamableHttpTransport,streamable_http_transport}.headers")
            .with(SERVER_URL, "**.{streamableHttpTransport,streamable_http_transport}.url")
            // Credentials for Vertex AI's grounding with an external API
            .with(CREDENTIAL, "**.{apiKeyConfig.apiKeyString,oauthConfig.accessToken,oidcConfig.idToken}")
            .with(CREDENTIAL, "**.{api_key_config.api_key_string,oauth_config.access_token,oidc_config.id_token}")
            .with(ANSWER_TOKENS, "**.logprobsResult")
            .with(ENCODED, "**.{data,thoughtSignature,thought_signature,continuationToken}")
            .with(REPEATED, "**.role");

    static final MessageFormat MESSAGES = MessageFormat.of(GeminiContent::readBlock)
            .withInstructions("systemInstruction", "system_instruction")
            .withInput("contents")
            .withOutput("candidates[].content")
            .withModelRoles("model");

    private GeminiContent() {}

    private static void readBlock(Json part, Parts parts) {
        Json call = part.first("functionCall", "function_call");
        Json result = part.first("functionResponse", "function_response");
        Json file = part.first("inlineData", "inline_data", "fileData", "file_data");
        if (!call.isBlank()) {
            parts.addToolCall(call.get("id"), call.get("name"), call.get("args"));
        } else if (!result.isBlank()) {
            parts.addToolResult(result.get("id"), result.get("response"));
        } else if (!file.isBlank()) {
            parts.addIfFile("file", file.first("mimeType", "mime_type"));
        } else if (part.get("thought").isTrue()) {
            parts.addReasoning(part.get("text"));
        } else {
            parts.add(part.first("parts", "text"));
        }
    }
}
