# SPDX-License-Identifier: GPL-2.0
from PIL import Image, ImageFilter
Image.new("RGB", (32, 32), "red").filter(ImageFilter.BLUR).save("/tmp/image.png")
