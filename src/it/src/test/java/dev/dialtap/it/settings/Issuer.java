package dev.dialtap.it.settings;

import dev.dialtap.it.support.ServerPlan;
import java.security.spec.InvalidKeySpecException;
import java.time.Duration;
import java.time.Instant;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.RsaKeyUtil;
import org.jose4j.lang.JoseException;
import org.microshed.testing.jwt.JwtBuilder;
import org.microshed.testing.jwt.JwtConfig;

/** Signs tokens with claims of any JSON type, which MicroShed's own tokens cannot have. */
final class Issuer {
    private final RsaJsonWebKey key;
    private final PublicJsonWebKey microShedKey;

    Issuer() {
        try {
            key = RsaJwkGenerator.generateJwk(2048);
            microShedKey =
                    PublicJsonWebKey.Factory.newPublicJwk(new RsaKeyUtil().fromPemEncoded(JwtBuilder.getPublicKey()));
        } catch (JoseException | InvalidKeySpecException e) {
            throw new IllegalStateException(e);
        }
        key.setKeyId("own");
        microShedKey.setKeyId("keyid");
    }

    /** Makes the server accept this issuer's tokens and MicroShed's. */
    ServerPlan trustedBy(ServerPlan plan) {
        return plan.env("MP_JWT_VERIFY_ISSUER", JwtConfig.DEFAULT_ISSUER)
                .env("MP_JWT_VERIFY_PUBLICKEY", new JsonWebKeySet(key, microShedKey).toJson());
    }

    /** A token with these JSON members, valid for an hour. */
    String token(String members) {
        return token(members, Duration.ofHours(1));
    }

    String token(String members, Duration validity) {
        Instant expiry = Instant.now().plus(validity);
        JsonWebSignature token = new JsonWebSignature();
        token.setPayload("{\"iss\": \"%s\", \"iat\": %d, \"exp\": %d, %s}"
                .formatted(JwtConfig.DEFAULT_ISSUER, expiry.getEpochSecond() - 3600, expiry.getEpochSecond(), members));
        token.setAlgorithmHeaderValue(AlgorithmIdentifiers.RSA_USING_SHA256);
        token.setKeyIdHeaderValue(key.getKeyId());
        token.setKey(key.getPrivateKey());
        try {
            return token.getCompactSerialization();
        } catch (JoseException e) {
            throw new IllegalStateException(e);
        }
    }
}
