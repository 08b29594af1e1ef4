locals {
  map      = { a = ["x", "y"], b = ["y"] }
  template = "hello $${name}"
}

resource "terraform_data" "abs" {
  input = abs(-3)
}

resource "terraform_data" "alltrue" {
  input = alltrue([true, "true"])
}

resource "terraform_data" "anytrue" {
  input = anytrue([false, true])
}

resource "terraform_data" "base64decode" {
  input = base64decode("aGk=")
}

resource "terraform_data" "base64encode" {
  input = base64encode("hi")
}

resource "terraform_data" "base64gzip" {
  input = base64gzip("hi")
}

resource "terraform_data" "base64sha256" {
  input = base64sha256("hi")
}

resource "terraform_data" "base64sha512" {
  input = base64sha512("hi")
}

resource "terraform_data" "basename" {
  input = basename("a/b.txt")
}

resource "terraform_data" "can" {
  input = can(local.map.missing)
}

resource "terraform_data" "ceil" {
  input = ceil(1.2)
}

resource "terraform_data" "chomp" {
  input = chomp("a\n")
}

resource "terraform_data" "chunklist" {
  input = chunklist([1, 2, 3], 2)
}

resource "terraform_data" "cidrhost" {
  input = cidrhost("10.0.0.0/24", 5)
}

resource "terraform_data" "cidrnetmask" {
  input = cidrnetmask("10.0.0.0/12")
}

resource "terraform_data" "cidrsubnet" {
  input = cidrsubnet("10.0.0.0/16", 4, 3)
}

resource "terraform_data" "cidrsubnets" {
  input = cidrsubnets("10.0.0.0/16", 4, 8)
}

resource "terraform_data" "coalesce" {
  input = coalesce("", null, "c")
}

resource "terraform_data" "coalescelist" {
  input = coalescelist([], ["a"])
}

resource "terraform_data" "compact" {
  input = compact(["a", "", null])
}

resource "terraform_data" "concat" {
  input = concat(["a"], ["b"])
}

resource "terraform_data" "contains" {
  input = contains(["a"], "a")
}

resource "terraform_data" "csvdecode" {
  input = csvdecode("a,b\n1,2")
}

resource "terraform_data" "dirname" {
  input = dirname("a/b.txt")
}

resource "terraform_data" "distinct" {
  input = distinct(["a", "a"])
}

resource "terraform_data" "element" {
  input = element(["a", "b"], 3)
}

resource "terraform_data" "endswith" {
  input = endswith("ab", "b")
}

resource "terraform_data" "file" {
  input = file("${path.module}/greeting.tftpl")
}

resource "terraform_data" "filebase64" {
  input = filebase64("greeting.tftpl")
}

resource "terraform_data" "filebase64sha256" {
  input = filebase64sha256("greeting.tftpl")
}

resource "terraform_data" "filebase64sha512" {
  input = filebase64sha512("greeting.tftpl")
}

resource "terraform_data" "fileexists" {
  input = fileexists("greeting.tftpl")
}

resource "terraform_data" "filemd5" {
  input = filemd5("greeting.tftpl")
}

resource "terraform_data" "fileset" {
  input = fileset(path.module, "*.tftpl")
}

resource "terraform_data" "filesha1" {
  input = filesha1("greeting.tftpl")
}

resource "terraform_data" "filesha256" {
  input = filesha256("greeting.tftpl")
}

resource "terraform_data" "filesha512" {
  input = filesha512("greeting.tftpl")
}

resource "terraform_data" "flatten" {
  input = flatten([["a"], [["b"]]])
}

resource "terraform_data" "floor" {
  input = floor(1.8)
}

resource "terraform_data" "format" {
  input = format("%s-%03d", "a", 7)
}

resource "terraform_data" "formatdate" {
  input = formatdate("YYYY-MM", "2026-03-04T05:06:07Z")
}

resource "terraform_data" "formatlist" {
  input = formatlist("%s!", ["a", "b"])
}

resource "terraform_data" "indent" {
  input = indent(2, "a\nb")
}

resource "terraform_data" "index" {
  input = index(["a", "b"], "b")
}

resource "terraform_data" "issensitive" {
  input = issensitive(sensitive("hidden-word"))
}

resource "terraform_data" "join" {
  input = join(",", ["a", 1])
}

resource "terraform_data" "jsondecode" {
  input = jsondecode("[1]")
}

resource "terraform_data" "jsonencode" {
  input = jsonencode(local.map)
}

resource "terraform_data" "keys" {
  input = keys(local.map)
}

resource "terraform_data" "length" {
  input = length(local.map)
}

resource "terraform_data" "log" {
  input = log(8, 2)
}

resource "terraform_data" "lookup" {
  input = lookup(local.map, "z", "none")
}

resource "terraform_data" "lower" {
  input = lower("A")
}

resource "terraform_data" "matchkeys" {
  input = matchkeys(["i1", "i2"], ["x", "y"], ["y"])
}

resource "terraform_data" "max" {
  input = max(1, 2)
}

resource "terraform_data" "md5" {
  input = md5("hi")
}

resource "terraform_data" "merge" {
  input = merge(local.map, { c = ["z"] })
}

resource "terraform_data" "min" {
  input = min(1, 2)
}

resource "terraform_data" "nonsensitive" {
  input = nonsensitive(sensitive("shown"))
}

resource "terraform_data" "one" {
  input = one(["a"])
}

resource "terraform_data" "parseint" {
  input = parseint("ff", 16)
}

resource "terraform_data" "pow" {
  input = pow(2, 3)
}

resource "terraform_data" "range" {
  input = range(1, 6, 2)
}

resource "terraform_data" "regex" {
  input = regex("(\\d+)", "a12")
}

resource "terraform_data" "regexall" {
  input = regexall("\\d", "a12")
}

resource "terraform_data" "replace" {
  input = replace("a-b", "/(a)-/", "$1+")
}

resource "terraform_data" "reverse" {
  input = reverse([1, 2])
}

resource "terraform_data" "setintersection" {
  input = setintersection(["a", "b"], ["b"])
}

resource "terraform_data" "setproduct" {
  input = setproduct(["a"], ["b", "c"])
}

resource "terraform_data" "setsubtract" {
  input = setsubtract(["a", "b"], ["b"])
}

resource "terraform_data" "setunion" {
  input = setunion(["a"], ["b"])
}

resource "terraform_data" "sha1" {
  input = sha1("hi")
}

resource "terraform_data" "sha256" {
  input = sha256("hi")
}

resource "terraform_data" "sha512" {
  input = sha512("hi")
}

resource "terraform_data" "signum" {
  input = signum(-4)
}

resource "terraform_data" "slice" {
  input = slice([1, 2, 3], 1, 2)
}

resource "terraform_data" "sort" {
  input = sort(["b", "a"])
}

resource "terraform_data" "split" {
  input = split(",", "a,b")
}

resource "terraform_data" "startswith" {
  input = startswith("ab", "a")
}

resource "terraform_data" "strcontains" {
  input = strcontains("abc", "b")
}

resource "terraform_data" "strrev" {
  input = strrev("abc")
}

resource "terraform_data" "substr" {
  input = substr("abcd", 1, 2)
}

resource "terraform_data" "sum" {
  input = sum([1, "2", 3.5])
}

resource "terraform_data" "templatefile" {
  input = templatefile("greeting.tftpl", { names = ["a", "b"] })
}

resource "terraform_data" "templatestring" {
  input = templatestring(local.template, { name = "a" })
}

resource "terraform_data" "textdecodebase64" {
  input = textdecodebase64("aABpAA==", "UTF-16LE")
}

resource "terraform_data" "textencodebase64" {
  input = textencodebase64("hi", "UTF-16LE")
}

resource "terraform_data" "timeadd" {
  input = timeadd("2026-03-04T05:06:07Z", "90m")
}

resource "terraform_data" "timecmp" {
  input = timecmp("2026-03-04T05:06:07Z", "2026-03-04T05:06:07+01:00")
}

resource "terraform_data" "title" {
  input = title("a b")
}

resource "terraform_data" "tobool" {
  input = tobool("true")
}

resource "terraform_data" "tolist" {
  input = tolist(["a", 1])
}

resource "terraform_data" "tomap" {
  input = tomap({ a = 1 })
}

resource "terraform_data" "tonumber" {
  input = tonumber("1")
}

resource "terraform_data" "toset" {
  input = toset(["b", "a", "b"])
}

resource "terraform_data" "tostring" {
  input = tostring(1)
}

resource "terraform_data" "transpose" {
  input = transpose(local.map)
}

resource "terraform_data" "trim" {
  input = trim("?a!", "!?")
}

resource "terraform_data" "trimprefix" {
  input = trimprefix("ab", "a")
}

resource "terraform_data" "trimspace" {
  input = trimspace(" a ")
}

resource "terraform_data" "trimsuffix" {
  input = trimsuffix("ab", "b")
}

resource "terraform_data" "try" {
  input = try(local.map.missing, "fallback")
}

resource "terraform_data" "upper" {
  input = upper("a")
}

resource "terraform_data" "urlencode" {
  input = urlencode("a b/c")
}

resource "terraform_data" "uuidv5" {
  input = uuidv5("dns", "example.com")
}

resource "terraform_data" "values" {
  input = values(local.map)
}

resource "terraform_data" "yamldecode" {
  input = yamldecode("a: [1]")
}

resource "terraform_data" "yamlencode" {
  input = yamlencode(local.map)
}

resource "terraform_data" "zipmap" {
  input = zipmap(["a"], [1])
}

resource "terraform_data" "ephemeralasnull" {
  input = ephemeralasnull("a")
}
