resource "terraform_data" "mixed" {
  count = 1
}
