"""An OpenCV pipeline on the first OpenCL device, over a picture that it draws itself."""

import os

os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:0")

import cv2
import numpy as np

assert cv2.ocl.useOpenCL(), "OpenCV has found no device"
random = np.random.default_rng(1)
rows, columns = np.mgrid[:240, :320]
waves = [np.sin(columns / (9 + 4 * i)) * np.cos(rows / (7 + 3 * i)) for i in range(3)]
picture = 128 + 90 * np.dstack(waves) + random.normal(0, 6, (240, 320, 3))
picture[60:140, 100:220] += 35
color = cv2.UMat(picture.clip(0, 255).astype("u1"))

gray = cv2.cvtColor(color, cv2.COLOR_BGR2GRAY)
real = cv2.multiply(gray, 1 / 255, dtype=cv2.CV_32F)
smooth = cv2.GaussianBlur(real, (7, 7), 1.5)
across, down = (cv2.Sobel(smooth, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
turn = cv2.getRotationMatrix2D((160, 120), 17, 0.9)
results = {
    "magnitude": cv2.magnitude(across, down),
    "exp": cv2.exp(smooth),
    "blend": cv2.addWeighted(gray, 0.3, cv2.medianBlur(gray, 3), 0.7, 0),
    "resize": cv2.resize(color, (213, 171)),
    "warp": cv2.warpAffine(smooth, turn, (320, 240)),
    "bilateral": cv2.bilateralFilter(gray, 5, 30, 3),
    "hsv": cv2.cvtColor(color, cv2.COLOR_BGR2HSV),
    "equalize": cv2.equalizeHist(gray),
    "dilate": cv2.dilate(gray, np.ones((3, 3), "u1")),
    "edges": cv2.Canny(gray, 60, 160),
    "corners": cv2.cornerHarris(smooth, 3, 3, 0.04),
    "spectrum": cv2.dft(smooth, flags=cv2.DFT_COMPLEX_OUTPUT),
    "pyramid": cv2.pyrDown(gray),
}
for name, result in results.items():
    print(name, f"{np.abs(result.get()).mean():.4g}")
print("sum", f"{cv2.sumElems(smooth)[0]:.4g}")
