// Package userdata takes apart the user data of a node, also where parts of it are unknown. User data holds secrets, so
// no error quotes it.
package userdata

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/eksgate/eksgate/internal/tf/val"
)

// Content is what user data holds.
type Content struct {
	// Open is true when an unknown part may hold anything, so that nothing can be said to be absent.
	Open bool
	// Mergeable is false when it is plainly no MIME archive, or is gzipped.
	Mergeable bool
	// Script holds the lines that are neither comments nor part of a NodeConfig.
	Script string
	// NodeConfigs lists those that nodeadm finds, and Settings is the whole as TOML, if it is that.
	NodeConfigs []val.Value
	Settings    val.Value
	// BadNodeConfig is true when a part of that type is none, and BadTOML when the whole only looks like TOML.
	BadNodeConfig, BadTOML bool
}

// longest is four times what EC2 accepts, which leaves room for gzip. Anything longer is unknown.
const longest = 64 << 10

// deepest is how many archives may lie within each other.
const deepest = 3

// Read takes apart the user_data of a launch template, which is in base64.
func Read(value val.Value) Content {
	text, isGzipped, ok := value.Unpack()
	if value.Known() {
		text, isGzipped, ok = decode(value.Text())
	}
	if !ok || len(text) > longest {
		return Content{Open: true, Mergeable: true}
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	var c Content
	c.add(text, deepest)
	isBlank := strings.TrimSpace(text) == ""
	c.Mergeable = !isGzipped && (isBlank || c.Open || strings.Contains(strings.ToLower(text), "multipart/"))
	return c
}

func decode(encoded string) (text string, isGzipped, ok bool) {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil {
		return "", false, false
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return string(data), false, true
	}
	data, err = io.ReadAll(io.LimitReader(unzipped, longest+1))
	return string(data), true, err == nil && len(data) <= longest
}

// add takes in the whole of the user data, or an archive within it.
func (c *Content) add(text string, depth int) {
	if message, err := mail.ReadMessage(strings.NewReader(text)); err == nil {
		if boundary := boundaryOf(message.Header.Get("Content-Type")); boundary != "" {
			c.addParts(multipart.NewReader(message.Body, boundary), depth)
			return
		}
	}
	if !strings.HasPrefix(text, "#!") && nodeConfigKind.MatchString(text) && !strings.Contains(text, "multipart/") &&
		!strings.HasPrefix(text, "#cloud-") {
		c.addNodeConfig(text)
		return
	}
	c.addScript(text)
	if tomlSettings.MatchString(text) && !strings.HasPrefix(text, "#!") {
		c.addSettings(text)
	}
}

var (
	nodeConfigKind = regexp.MustCompile(`(?m)(^\s*|[{,]\s*)"?kind"?\s*:\s*["']?NodeConfig\b`)
	tomlSettings   = regexp.MustCompile(`(?m)^\s*\[*\s*"?settings\b`)
	// openLine fits a hole that starts its line, and so is no mere value.
	openLine = regexp.MustCompile(`(?m)^[ \t]*` + regexp.QuoteMeta(val.Hole))
	comment  = regexp.MustCompile(`(?m)^[ \t]*#( .*|[^i\n].*)?$`) // but not cloud-init's #include
)

func boundaryOf(contentType string) string {
	mediaType, parameters, err := mime.ParseMediaType(contentType)
	if err != nil || !strings.HasPrefix(mediaType, "multipart/") {
		return ""
	}
	return parameters["boundary"]
}

func (c *Content) addParts(parts *multipart.Reader, depth int) {
	for {
		part, err := parts.NextPart()
		if err != nil {
			// Its readers differ in what they forgive.
			c.Open = c.Open || !errors.Is(err, io.EOF)
			return
		}
		body, _ := io.ReadAll(part) // an archive that lacks its last line still has this part
		text, contentType := string(body), part.Header.Get("Content-Type")
		mediaType, _, _ := mime.ParseMediaType(contentType) // one that does not parse is taken for a script
		isEncoded := strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64")
		if isEncoded || mediaType == nodeConfigType {
			if decoded, isGzipped, ok := decode(text); ok && !isGzipped {
				text = decoded
			} else if isEncoded || isGzipped {
				c.Open = true
				continue
			}
		}
		switch boundary := boundaryOf(contentType); {
		case boundary != "" && depth > 0:
			c.addParts(multipart.NewReader(strings.NewReader(text), boundary), depth-1)
		case boundary != "" || strings.Contains(contentType, val.Hole):
			c.Open = true
		case mediaType == nodeConfigType:
			c.addNodeConfig(text)
		default:
			c.addScript(text)
		}
	}
}

const nodeConfigType = "application/node.eks.aws"

func (c *Content) addScript(text string) {
	c.Open = c.Open || openLine.MatchString(text)
	c.Script += comment.ReplaceAllString(text, "") + "\n"
}

func (c *Content) addNodeConfig(text string) {
	document := val.String(text).Document()
	isNodeConfig := document.Get("kind").Text() == "NodeConfig" &&
		strings.HasPrefix(document.Get("apiVersion").Text(), "node.eks.aws/")
	c.Open = c.Open || openLine.MatchString(text)
	switch {
	case isNodeConfig:
		c.NodeConfigs = append(c.NodeConfigs, document)
	case strings.Contains(text, val.Hole):
		c.Open = true
	case strings.TrimSpace(text) != "":
		c.BadNodeConfig = true
	}
}

func (c *Content) addSettings(text string) {
	var settings map[string]any
	// A hole that stands for whole lines is no TOML.
	err := toml.Unmarshal([]byte(openLine.ReplaceAllString(text, "#")), &settings)
	switch {
	case err == nil:
		c.Settings = val.Value{Data: settings}
	case strings.Contains(text, val.Hole):
		c.Open = true
	default:
		c.BadTOML = true
	}
}

// Archive writes the MIME archive that cloudinit_config makes of its parts.
func Archive(parts []val.Value) string {
	var archive strings.Builder
	w := multipart.NewWriter(&archive)
	_ = w.SetBoundary("MIMEBOUNDARY") // it is well formed
	archive.WriteString("Content-Type: multipart/mixed; boundary=" + w.Boundary() + "\n\n")
	for _, part := range parts {
		// A builder takes everything.
		body, _ := w.CreatePart(map[string][]string{"Content-Type": {part.Get("content_type").Outline()}})
		_, _ = io.WriteString(body, part.Get("content").Outline())
	}
	_ = w.Close()
	return archive.String()
}
