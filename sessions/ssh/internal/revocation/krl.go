package revocation

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"math/big"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/ssh"
)

// The format is in OpenSSH's PROTOCOL.krl.
const (
	krlMagic   = "SSHKRL\n\x00"
	krlVersion = 1
)

// The types of section.
const (
	sectionCertificates = 1
	sectionKeys         = 2
	sectionSHA1         = 3
	sectionSignature    = 4
	sectionSHA256       = 5
	sectionExtension    = 255
)

// The types of subsection in a section of certificates.
const (
	serialList    = 0x20
	serialRange   = 0x21
	serialBitmap  = 0x22
	keyIDs        = 0x23
	certExtension = 0x39
)

var errDamaged = errors.New("the revocation list is damaged, or has a part that Hearth does not know")

// reader takes the SSH wire format apart. After a failure, more reports false.
type reader struct {
	rest   cryptobyte.String
	failed *bool // shared with the readers of its parts
}

func (r *reader) more() bool { return !r.rest.Empty() && !*r.failed }

func (r *reader) require(ok bool) {
	if !ok {
		*r.failed = true
	}
}

func (r *reader) byte() (value uint8) {
	r.require(r.rest.ReadUint8(&value))
	return value
}

func (r *reader) uint32() (value uint32) {
	r.require(r.rest.ReadUint32(&value))
	return value
}

func (r *reader) uint64() (value uint64) {
	r.require(r.rest.ReadUint64(&value))
	return value
}

func (r *reader) string() (value []byte) {
	length := r.uint32()
	r.require(r.rest.ReadBytes(&value, int(length)))
	return value
}

func (r *reader) part() *reader { return &reader{rest: r.string(), failed: r.failed} }

// lists reads strings to the end, and reports whether one is among wanted.
func (r *reader) lists(wanted ...[]byte) (found bool) {
	for r.more() {
		found = contains(wanted, r.string()) || found
	}
	return found
}

// skipExtension fails for an extension that must be understood. None is defined yet.
func (r *reader) skipExtension() {
	r.string() // its name
	r.require(r.byte() == 0)
}

func inKRL(body []byte, key ssh.PublicKey) (bool, error) {
	keys := plainKeys(key)
	var sha1Sums, sha256Sums [][]byte
	for _, blob := range keys {
		short, long := sha1.Sum(blob), sha256.Sum256(blob)
		sha1Sums = append(sha1Sums, short[:])
		sha256Sums = append(sha256Sums, long[:])
	}
	cert, _ := key.(*ssh.Certificate)

	r := &reader{rest: body, failed: new(bool)}
	r.require(r.uint32() == krlVersion)
	r.require(r.rest.Skip(3 * 8)) // the list's version, its date and flags
	r.string()                    // reserved
	r.string()                    // a comment
	revoked := false
	for r.more() && !revoked {
		kind := r.byte()
		section := r.part()
		switch kind {
		case sectionCertificates:
			revoked = cert != nil && section.revokesCertificate(cert)
		case sectionKeys:
			revoked = section.lists(keys...)
		case sectionSHA1:
			revoked = section.lists(sha1Sums...)
		case sectionSHA256:
			revoked = section.lists(sha256Sums...)
		case sectionSignature:
			r.string() // ssh does not verify it either
		case sectionExtension:
			section.skipExtension()
		default:
			r.require(false)
		}
	}
	if *r.failed {
		return false, errDamaged
	}
	return revoked, nil
}

func (r *reader) revokesCertificate(cert *ssh.Certificate) bool {
	authority := r.string()
	r.string() // reserved
	if len(authority) > 0 && !bytes.Equal(authority, cert.SignatureKey.Marshal()) {
		return false
	}
	revoked := false
	for r.more() && !revoked {
		kind := r.byte()
		part := r.part()
		switch kind {
		case serialList:
			for part.more() && !revoked {
				revoked = part.uint64() == cert.Serial
			}
		case serialRange:
			first, last := part.uint64(), part.uint64()
			revoked = first <= cert.Serial && cert.Serial <= last
		case serialBitmap:
			offset := part.uint64()
			bitmap := new(big.Int).SetBytes(part.string())
			index := cert.Serial - offset
			revoked = cert.Serial >= offset && index < uint64(bitmap.BitLen()) && bitmap.Bit(int(index)) == 1
		case keyIDs:
			revoked = part.lists([]byte(cert.KeyId))
		case certExtension:
			part.skipExtension()
		default:
			r.require(false)
		}
	}
	return revoked
}
