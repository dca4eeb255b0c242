// Package secure derives everything that keeps strangers out of a cluster from its one key.
package secure

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	keyBytes = 32
	// peerName is on every certificate. Holding the key is what counts, not an address.
	peerName = "quoll.invalid"
)

// NewKey returns a random key in hexadecimal.
func NewKey() string {
	key := make([]byte, keyBytes)
	_, _ = rand.Read(key) // it never fails
	return hex.EncodeToString(key)
}

// Credentials are one process's proof that it holds the key.
type Credentials struct {
	// Gossip encrypts memberlist's messages.
	Gossip []byte
	// PageToken lets a browser see queries on a status page. It gives no other access.
	PageToken string
	tls       *tls.Config
}

// Derive returns the credentials for a key that NewKey made. Its errors never repeat the key.
func Derive(key string) (*Credentials, error) {
	secret, err := hex.DecodeString(strings.TrimSpace(key))
	if err != nil || len(secret) != keyBytes {
		return nil, fmt.Errorf("the cluster key must be %d hexadecimal digits, as `quoll keygen` prints", 2*keyBytes)
	}
	gossip, noGossip := hkdf.Key(sha256.New, secret, nil, "quoll gossip", keyBytes)
	seed, noSeed := hkdf.Key(sha256.New, secret, nil, "quoll certificate authority", ed25519.SeedSize)
	token, noToken := hkdf.Key(sha256.New, secret, nil, "quoll status page", keyBytes/2)
	if err := errors.Join(noGossip, noSeed, noToken); err != nil {
		return nil, err
	}
	// Every holder of the key makes the same authority, and has it sign a certificate for a key pair of its own.
	signer := ed25519.NewKeyFromSeed(seed)
	template := certificate("Quoll cluster")
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage, template.SubjectKeyId = true, true, x509.KeyUsageCertSign, []byte("quoll")
	authority, err := sign(template, template, signer, signer)
	if err != nil {
		return nil, err
	}
	_, own, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	template = certificate("Quoll process")
	template.DNSNames, template.ExtKeyUsage = []string{peerName}, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	leaf, err := sign(template, authority, own, signer)
	if err != nil {
		return nil, err
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(authority)
	return &Credentials{gossip, hex.EncodeToString(token), &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{{Certificate: [][]byte{leaf.Raw}, PrivateKey: own}},
		RootCAs:      trusted, ServerName: peerName,
		ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}}, nil
}

// certificate never expires, so that a wrong clock cannot split a cluster.
func certificate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
	}
}

func sign(template, parent *x509.Certificate, holder, signer ed25519.PrivateKey) (*x509.Certificate, error) {
	der, err := x509.CreateCertificate(rand.Reader, template, parent, holder.Public(), signer)
	if err != nil {
		return nil, err
	}
	return x509.ParseCertificate(der)
}

// TLS returns the settings for either end of a connection that speaks one of these protocols.
func (c *Credentials) TLS(protocols ...string) *tls.Config {
	config := c.tls.Clone()
	config.NextProtos = protocols
	return config
}

// WrongKey reports whether a failed connection's message means that the other end holds another key.
// gRPC and memberlist pass on only the text of such errors.
func WrongKey(err error) bool {
	return err != nil && strings.Contains(err.Error(), "x509: certificate signed by unknown authority")
}
