package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/content/file"
)

// download gathers the files of an image. One that cannot be loaded is kept by its name alone.
type download struct {
	files files
	room  room
}

func (d *download) addLayer(ctx context.Context, from content.Fetcher, layer ocispec.Descriptor) error {
	title := layer.Annotations[ocispec.AnnotationTitle]
	if title == "" {
		return errors.New("it has a layer with no file name, so conftest push did not write it")
	}
	fetch := func() ([]byte, error) {
		text, err := content.FetchAll(ctx, from, layer)
		if err != nil {
			return nil, unreachableError{fmt.Errorf("%s: %w", title, err)}
		}
		return text, nil
	}
	if isFolder := layer.Annotations[file.AnnotationUnpack] == "true"; !isFolder {
		return d.add(title, layer.Size, fetch)
	}
	if err := d.room.take(layer.Size); err != nil {
		return err
	}
	packed, err := fetch()
	if err != nil {
		return err
	}
	if err := d.unpack(packed); err != nil {
		return fmt.Errorf("in its packed folder %q: %w", title, err)
	}
	return nil
}

// unpack reads a folder as oras push packs it, with the folder's name in each path.
func (d *download) unpack(packed []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	for archive := tar.NewReader(unzipped); ; {
		switch entry, err := archive.Next(); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case entry.Typeflag == tar.TypeDir:
			if err := d.room.take(0); err != nil {
				return err
			}
		case entry.Typeflag != tar.TypeReg:
			return fmt.Errorf("%q is a link or a device. Push the files themselves", entry.Name)
		default:
			if err := d.add(entry.Name, entry.Size, func() ([]byte, error) { return io.ReadAll(archive) }); err != nil {
				return err
			}
		}
	}
}

func (d *download) add(title string, size int64, read func() ([]byte, error)) error {
	name, err := cleaned(title)
	if err != nil {
		return err
	}
	if err := d.room.take(size); err != nil {
		return err
	}
	if !isLoadable(name) {
		d.files[name] = nil
		return nil
	}
	if _, isRepeat := d.files[name]; isRepeat {
		return fmt.Errorf("it has %s twice", name)
	}
	d.files[name], err = read()
	return err
}
