locals {
  map      = { a = ["x", "y"], b = ["y"] }
  template = "hello $${name}"
}

resource "terraform_data" "base64gunzip" {
  input = base64gunzip(base64gzip("hi"))
}

resource "terraform_data" "cidrcontains" {
  input = cidrcontains("10.0.0.0/8", "10.1.0.0/16")
}

resource "terraform_data" "urldecode" {
  input = urldecode("a+b%2Fc")
}
