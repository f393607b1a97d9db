package facts

import "testing"

func TestAKeyAboutPasswordsIsNoSecret(t *testing.T) {
	for _, c := range []struct {
		name, value string
		secret      bool
	}{
		{"DefaultPassword", "guest", true}, {"API_KEY", "Zm9v.9", true}, {"x-token", "1234", true},
		{"ResetPassword", "user.password.reset", false}, {"ResetPassword", "reset_password", false}, {"RefreshToken", "auth.refresh.v2", false},
		{"ForgotPassword", "user.forgotPassword", false}, {"SendResetPassword", "email_reset_password", false},
		{"ChangePassword", "USER_CHANGE_PASSWORD", false},
		{"BoardingPass", "flight.boarding", false}, {"Bypass", "skip", false}, {"Missouri", "MO", false}, {"x-dead-letter-routing-key", "failed", false},
		{"Token2FA", "x", false}, {"SendOTPToken", "auth.2fa.token", false},
	} {
		if got := HoldsSecret(c.name, c.value); got != c.secret {
			t.Errorf("%s = %q: secret is %v", c.name, c.value, got)
		}
	}
}

func TestTokensInURLsAreHidden(t *testing.T) {
	for text, want := range map[string]string{
		"https://h/x?access_token=abc&page=2":   "https://h/x?access_token=***&page=2",
		"https://h/x?a=1&X-Amz-Signature=abc#b": "https://h/x?a=1&X-Amz-Signature=***#b",
		"amqp://u:p@h?password=abc":             "amqp://u:***@h?password=***",
		"https://h/x?apiKey=abc":                "https://h/x?apiKey=***",
		"https://h/x?routing_key=order.paid":    "https://h/x?routing_key=order.paid",
	} {
		if got := WithoutPasswords(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
